package dev.tutti.bench;

import java.time.Duration;

/**
 * How long a sweep spends on each thing.
 *
 * @param firstWarmUp before any figure, over sizes from the whole sweep
 * @param longestFirstWarmUp the limit where calls are so slow that the JIT has seen too few by then
 * @param warmUp before each size, which may take a path that is still new to the JIT
 * @param measurement the batches of one size, unless its calls are too slow to fit
 */
record Pace(
    Duration firstWarmUp, Duration longestFirstWarmUp, Duration warmUp, Duration measurement) {
  /** Long enough for C2 while the ranks fill every core, and about 10 seconds for 24 sizes. */
  static final Pace STANDARD =
      new Pace(
          Duration.ofMillis(2000),
          Duration.ofSeconds(12),
          Duration.ofMillis(80),
          Duration.ofMillis(140));
}
