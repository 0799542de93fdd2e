package dev.tutti.arithmetic;

import dev.tutti.TuttiException;

/**
 * What rounding loses, and how to round twice without harm. A value that is rounded <i>to odd</i>,
 * to whichever neighbour has its last bit set, rounds to any format at least two bits narrower as
 * the true value would (Boldo and Melquiond, 2008).
 */
final class Rounding {
  /** Volatile, so that neither compiler works out the self-test's sum ahead of time. */
  private static volatile double smallest = Double.MIN_VALUE;

  private Rounding() {}

  /** Tests that this thread computes with subnormal numbers, as {@link #error} needs. */
  static void requireSubnormals() {
    if (Double.doubleToRawLongBits(smallest + smallest) == 0) {
      throw new TuttiException(
          TuttiException.Reason.STATE,
          "sums cannot be exact, because native code has set this thread to flush subnormal numbers"
              + " to zero; look for a library that was built with -ffast-math or -Ofast");
    }
  }

  /** Exactly what {@code sum = a + b} lost, by Knuth's two-sum. NaN if anything overflowed. */
  static double error(double a, double b, double sum) {
    double partOfB = sum - a;
    return (a - (sum - partOfB)) + (b - partOfB);
  }

  /** Rounds {@code nearest + error} to odd, where the first is that sum rounded to nearest. */
  static double toOdd(double nearest, double error) {
    if (error == 0) {
      return nearest;
    }
    long bits = Double.doubleToRawLongBits(nearest);
    long roundedOutward = (bits ^ Double.doubleToRawLongBits(error)) >>> 63;
    return Double.longBitsToDouble((bits - roundedOutward) | 1);
  }

  static float toOddFloat(double value) {
    float nearest = (float) value;
    if ((double) nearest == value || Double.isNaN(value)) {
      return nearest;
    }
    int roundedOutward = Math.abs((double) nearest) > Math.abs(value) ? 1 : 0;
    return Float.intBitsToFloat((Float.floatToRawIntBits(nearest) - roundedOutward) | 1);
  }
}
