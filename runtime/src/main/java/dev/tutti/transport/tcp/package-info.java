/**
 * Messages over TCP: one connection for each pair of ranks that talk, which {@code transport.dial}
 * opens and authenticates.
 */
@NullMarked
package dev.tutti.transport.tcp;

import org.jspecify.annotations.NullMarked;
