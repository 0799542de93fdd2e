/**
 * The benchmarks of {@code tutti bench}. The command describes a run as an {@link
 * dev.tutti.bench.Invocation}, and each rank runs {@link dev.tutti.bench.BenchRank} on it.
 *
 * <p>Ranks communicate only through the public {@code dev.tutti} API, so the figures are those that
 * a user's program gets. The runtime's settings and its layout of hosts are read only to say what
 * ran, and what fits.
 */
@NullMarked
package dev.tutti.bench;

import org.jspecify.annotations.NullMarked;
