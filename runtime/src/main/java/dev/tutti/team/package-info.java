/**
 * Communicators and their operations, with every argument checked. Both public APIs, {@code
 * dev.tutti} and {@code mpi}, are faces on this package.
 *
 * <p>A buffer is anything that a {@link dev.tutti.memory.Span} binds. It comes with a count of
 * elements and their width in bytes.
 */
@NullMarked
package dev.tutti.team;

import org.jspecify.annotations.NullMarked;
