package dev.tutti.arithmetic;

/**
 * The loops in which partial sums spend their time. Each works on the first {@code count} places of
 * some strips, which are arrays that stay in the first-level cache. Thread-safe.
 */
interface StripKernel {
  /**
   * Adds terms to sums, and replaces each term by exactly what its addition lost. Where both are
   * -0, so is the loss.
   *
   * @return the largest magnitude of a loss, which is not finite if anything overflowed or was not
   */
  double twoSum(double[] sums, double[] terms, int count);

  /** Applies {@link Tails#encode}. */
  void encode(double[] heads, double[] rests, long offset, int[] codes, int count);

  /** Applies {@link Tails#decode}. */
  void decode(double[] heads, int[] codes, long offset, double[] rests, int count);
}
