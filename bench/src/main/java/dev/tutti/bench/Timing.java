package dev.tutti.bench;

import java.util.Arrays;

/**
 * The time of one call in microseconds, and its spread.
 *
 * @param calls how many were timed: in each batch, where there are batches
 * @param samples how many figures the others sum up: batches, or ranks
 */
record Timing(double micros, double low, double high, long calls, int samples) {
  private static final double NANOS_PER_MICRO = 1e3;

  /** The median of batches, between their quartiles. */
  static Timing ofBatches(long[] nanos, long calls) {
    double[] sorted = perCall(nanos, calls);
    return new Timing(
        quantile(sorted, 0.5), quantile(sorted, 0.25), quantile(sorted, 0.75), calls, nanos.length);
  }

  /** The mean of ranks, between the fastest and the slowest. */
  static Timing ofRanks(long[] nanos, long calls) {
    double[] sorted = perCall(nanos, calls);
    double mean = Arrays.stream(sorted).average().orElseThrow();
    return new Timing(mean, sorted[0], sorted[sorted.length - 1], calls, nanos.length);
  }

  /** One way of a round trip. */
  Timing halved() {
    return new Timing(micros / 2, low / 2, high / 2, calls, samples);
  }

  /** The distance from low to high, as a share of the time. */
  double spread() {
    return (high - low) / micros;
  }

  /** The rate in 10^9 bytes a second, if a call moves so many bytes. */
  double gigabytesPerSecond(long bytes) {
    return (double) bytes / (micros * NANOS_PER_MICRO);
  }

  private static double[] perCall(long[] nanos, long calls) {
    return Arrays.stream(nanos)
        .asDoubleStream()
        .map(t -> t / NANOS_PER_MICRO / (double) calls)
        .sorted()
        .toArray();
  }

  private static double quantile(double[] sorted, double share) {
    double place = share * (sorted.length - 1);
    double below = sorted[(int) place];
    return below + (place - Math.floor(place)) * (sorted[(int) Math.ceil(place)] - below);
  }
}
