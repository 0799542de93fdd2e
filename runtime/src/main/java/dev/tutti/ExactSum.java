package dev.tutti;

import dev.tutti.TuttiException.Reason;
import dev.tutti.arithmetic.Superaccumulator;
import org.jspecify.annotations.Nullable;

/**
 * A sum of doubles, and of their products, that is never rounded until it is read. Its value does
 * not depend on the order of the terms, nor, with {@link Communicator#allReduce(ExactSum)}, on how
 * they are shared among ranks.
 *
 * {@snippet :
 * ExactSum sum = new ExactSum();
 * sum.dot(residual, residual);
 * world.allReduce(sum);
 * double norm = Math.sqrt(sum.doubleValue());
 * }
 *
 * <p>It takes about 1 KiB, and is meant to be cleared and used again. One thread at a time may use
 * it, even to read it.
 */
public final class ExactSum {
  private final Superaccumulator total = new Superaccumulator();

  /** An empty sum, whose value is +0. */
  public ExactSum() {}

  /** Adds one term. */
  public void add(double term) {
    total.add(term);
  }

  /** Adds every element. */
  public void add(double[] terms) {
    add(terms, 0, present(terms, "terms").length);
  }

  /** Adds the elements from index {@code from} up to, but not including, {@code to}. */
  public void add(double[] terms, int from, int to) {
    checkRange(terms, "terms", from, to);
    total.add(terms, from, to);
  }

  /** Adds all the terms of another sum, which keeps its value. */
  public void add(ExactSum other) {
    total.add(accumulator(other));
  }

  /**
   * Adds every {@code a[i] * b[i]}, for arrays of one length. The products are exact, even those
   * too large or too small for a double.
   */
  public void dot(double[] a, double[] b) {
    if (present(a, "a").length != present(b, "b").length) {
      throw new TuttiException(
          Reason.COUNT,
          "a has %d elements and b has %d, but they must have the same number"
              .formatted(a.length, b.length));
    }
    dot(a, b, 0, a.length);
  }

  /** Adds the exact products from index {@code from} up to, but not including, {@code to}. */
  public void dot(double[] a, double[] b, int from, int to) {
    checkRange(a, "a", from, to);
    checkRange(b, "b", from, to);
    total.addProducts(a, b, from, to);
  }

  /** Makes this an empty sum again. */
  public void clear() {
    total.clear();
  }

  /**
   * The true sum, rounded to the nearest double. It is NaN if a term was, or if there were
   * infinities of both signs. A sum that is truly zero is -0 only if every term was -0.
   */
  public double doubleValue() {
    return total.roundToNearest();
  }

  @Override
  public String toString() {
    return Double.toString(doubleValue());
  }

  static Superaccumulator accumulator(ExactSum sum) {
    return present(sum, "the sum").total;
  }

  private static void checkRange(double[] array, String name, int from, int to) {
    int length = present(array, name).length;
    if (from < 0 || from > to || to > length) {
      throw new TuttiException(
          Reason.COUNT,
          "from %d and to %d are no range within the %d elements of %s"
              .formatted(from, to, length, name));
    }
  }

  private static <T> T present(@Nullable T argument, String name) {
    if (argument == null) {
      throw new TuttiException(Reason.BUFFER, name + " is null");
    }
    return argument;
  }
}
