/**
 * The FT kernel of the NAS Parallel Benchmarks, which solves a diffusion equation with 3-D FFTs.
 * The command checks a run as an {@link dev.tutti.bench.ft.FtInvocation}, and each rank runs {@link
 * dev.tutti.bench.ft.FtRank} on it.
 *
 * <p>Ranks communicate only through the public {@code dev.tutti} API.
 */
@NullMarked
package dev.tutti.bench.ft;

import org.jspecify.annotations.NullMarked;
