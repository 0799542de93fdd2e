package dev.tutti.arithmetic;

/**
 * The loops in which partial sums spend their time. Each works on a range of some strips, which are
 * arrays that stay in the first-level cache. Thread-safe.
 */
interface StripKernel {
  /**
   * A short cut for ordinary data: fills the first two levels of a {@link Cascade} from {@code n >=
   * 2} plain vectors, in one pass over them.
   *
   * @return how many of the levels are needed; or 0 if both are garbage, because the data needs
   *     more or this kernel has no short cut for it
   */
  int sum(Format format, long[] vectors, int n, double[] sums, double[] rests, int count);

  /**
   * Adds terms to sums, and replaces each term by exactly what its addition lost. Where both are
   * -0, so is the loss. Where anything overflows or is not finite, the loss is not finite.
   *
   * @return the bitwise OR of the magnitudes of all losses
   */
  long twoSum(double[] sums, double[] terms, int from, int to);

  /** Applies {@link Tails#encode}. */
  void encode(double[] heads, double[] rests, long offset, int[] codes, int from, int to);

  /** Applies {@link Tails#decode}. */
  void decode(double[] heads, int[] codes, long offset, double[] rests, int from, int to);

  /** Turns codes into tails of 2 bytes. */
  void shorten(int[] codes, short[] tails, int from, int to);

  /** Turns tails of 2 bytes into codes. */
  void lengthen(short[] tails, int[] codes, int from, int to);

  /** Counts the codes that have any of some bits set. */
  int count(int[] codes, int bits, int from, int to);
}
