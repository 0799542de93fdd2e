/**
 * The hosts of a job as users name them, and which rank goes to which. It starts nothing, and asks
 * no name server. Faulty input throws {@link IllegalArgumentException} with the cause.
 */
@NullMarked
package dev.tutti.cli.hosts;

import org.jspecify.annotations.NullMarked;
