package dev.tutti.kernels;

/** Where the inputs are read from, which their total size decides. */
public enum Place {
  CACHE(512L << 10, 3),
  /** Several times the last-level cache that one core can use. */
  MEMORY(256L << 20, 1.5);

  final long bytes;

  /** The most that the exact sum of ordinary data may take, as a multiple of a plain sum's time. */
  final double target;

  Place(long bytes, double target) {
    this.bytes = bytes;
    this.target = target;
  }
}
