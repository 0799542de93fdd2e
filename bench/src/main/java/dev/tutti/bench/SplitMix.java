package dev.tutti.bench;

import java.util.random.RandomGenerator;

/**
 * SplitMix64 (Steele, Lea and Flood, 2014), with a stream for each element of each rank. The JDK's
 * generators would take a new object to start one.
 */
final class SplitMix implements RandomGenerator {
  private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

  private final int ranks;
  private long state;

  SplitMix(int ranks) {
    this.ranks = ranks;
  }

  /** Moves to the start of an element's stream, in round 0 or 1. */
  SplitMix at(int round, int rank, long index) {
    state = mix(((index * ranks + rank) * 2 + round + 1) * GOLDEN_GAMMA);
    return this;
  }

  @Override
  public long nextLong() {
    state += GOLDEN_GAMMA;
    return mix(state);
  }

  private static long mix(long seed) {
    long z = (seed ^ (seed >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
