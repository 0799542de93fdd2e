package dev.tutti.arithmetic;

/**
 * Floating-point sums that are not rounded yet, in a form that can be sent. They may be added in
 * any grouping, and the one rounding at the end gives the same bits. Thread-safe. Calls allocate
 * nothing once warm, and addresses have any alignment.
 */
public interface PartialSums {
  /** Room that is enough for a partial sum of ordinary data. */
  long usualBytes(long elements);

  /** The most that any partial sum of so many elements can take: a longer message is refused. */
  long maxBytes(long elements);

  /**
   * Encodes the exact sum of {@code n >= 1} operands at the target, which overlaps none of them.
   * The first {@code raw} operands are plain vectors, and the rest are partial sums.
   *
   * @return the sum's length. If that exceeds the capacity, nothing past the capacity was written,
   *     the target holds garbage, and the caller tries again with that much room
   */
  long add(long[] operands, int raw, int n, long elements, long target, long capacity);

  /**
   * The same sum, correctly rounded, as a plain vector: bit for bit what {@link Reduction#reduce}
   * gives for all the original inputs. The target may be one of the raw operands.
   */
  void round(long[] operands, int raw, int n, long elements, long target);

  /**
   * Whether bytes from the network are a partial sum of so many elements, so that {@link #add} and
   * {@link #round} will stay inside them. It does not visit every element.
   */
  boolean isWellFormed(long address, long bytes, long elements);
}
