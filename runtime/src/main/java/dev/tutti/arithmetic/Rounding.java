package dev.tutti.arithmetic;

/**
 * What rounding loses, and how to round twice without harm. A value that is rounded <i>to odd</i>,
 * to whichever neighbour has its last bit set, rounds to any format at least two bits narrower as
 * the true value would (Boldo and Melquiond, 2008).
 */
final class Rounding {
  private Rounding() {}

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
