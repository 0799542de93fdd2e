package dev.tutti.kernels;

/** Where the inputs are read from, which their total size decides. */
public enum Place {
  CACHE(512L << 10, 3),
  /** Several times the last-level cache that one core can use. */
  MEMORY(256L << 20, 1.5);

  private static final double WIDE_DATA_TARGET = 15;

  final long bytes;
  private final double ordinaryDataTarget;

  Place(long bytes, double ordinaryDataTarget) {
    this.bytes = bytes;
    this.ordinaryDataTarget = ordinaryDataTarget;
  }

  /** The most that the exact sum may take, as a multiple of a plain sum's time. */
  double target(Data data) {
    return data == Data.NORMAL || data == Data.SIX_DECADES ? ordinaryDataTarget : WIDE_DATA_TARGET;
  }
}
