/**
 * All of a rank's transports as one: which of them serves each peer, and one sleep for them all.
 */
@NullMarked
package dev.tutti.transport.route;

import org.jspecify.annotations.NullMarked;
