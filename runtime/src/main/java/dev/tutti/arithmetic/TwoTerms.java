package dev.tutti.arithmetic;

import static dev.tutti.memory.Raw.ALL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

/**
 * The sum of two floating-point operands, an element at a time. One addition is correctly rounded,
 * so this is the exact sum and the fast one. It has loops of its own because it sets the latency of
 * the commonest collective.
 */
final class TwoTerms {
  private TwoTerms() {}

  static void add(Format format, long left, long right, long target, long from, long to) {
    if (format == Format.DOUBLE) {
      for (long at = from; at != to; at += Double.BYTES) {
        double sum =
            ALL.get(JAVA_DOUBLE_UNALIGNED, left + at) + ALL.get(JAVA_DOUBLE_UNALIGNED, right + at);
        ALL.set(JAVA_DOUBLE_UNALIGNED, target + at, Double.isNaN(sum) ? Double.NaN : sum);
      }
    } else if (format == Format.FLOAT) {
      for (long at = from; at != to; at += Float.BYTES) {
        float sum =
            ALL.get(JAVA_FLOAT_UNALIGNED, left + at) + ALL.get(JAVA_FLOAT_UNALIGNED, right + at);
        ALL.set(JAVA_FLOAT_UNALIGNED, target + at, Float.isNaN(sum) ? Float.NaN : sum);
      }
    } else {
      for (long at = from; at != to; at += format.width) {
        format.store(target + at, format.load(left + at) + format.load(right + at));
      }
    }
  }
}
