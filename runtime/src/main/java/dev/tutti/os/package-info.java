/** The Linux calls that the runtime needs, through the FFM API. Depends on nothing else. */
@NullMarked
package dev.tutti.os;

import org.jspecify.annotations.NullMarked;
