package dev.tutti.arithmetic;

/** One operation on one type of element, over a range of bytes. Thread-safe. */
interface Kernel {
  /**
   * Combines bytes {@code from} to {@code to} of the first {@code n} operands into the same bytes
   * of the target. It reads all of an element's operands before it writes the result, because the
   * target may be one of them.
   */
  void reduce(long[] operands, int n, long target, long from, long to);
}
