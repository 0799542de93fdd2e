package dev.tutti.arithmetic;

import dev.tutti.memory.Raw;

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
        double a = Double.longBitsToDouble(Raw.getLong(left + at));
        double b = Double.longBitsToDouble(Raw.getLong(right + at));
        Raw.putLong(target + at, Double.doubleToLongBits(a + b));
      }
    } else if (format == Format.FLOAT) {
      for (long at = from; at != to; at += Float.BYTES) {
        float a = Float.intBitsToFloat(Raw.getInt(left + at));
        float b = Float.intBitsToFloat(Raw.getInt(right + at));
        Raw.putInt(target + at, Float.floatToIntBits(a + b));
      }
    } else {
      for (long at = from; at != to; at += format.width) {
        format.store(target + at, format.load(left + at) + format.load(right + at));
      }
    }
  }
}
