package dev.tutti.arithmetic;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;

/**
 * Correctly rounded sums by {@link BigDecimal}, sharing no code with the kernels. Values of every
 * format travel as doubles, which hold them exactly.
 */
public enum Oracle {
  FLOAT16(Element.FLOAT16, 11, 15),
  BFLOAT16(Element.BFLOAT16, 8, 127),
  FLOAT(Element.FLOAT, 24, 127),
  DOUBLE(Element.DOUBLE, 53, 1023);

  private final Element element;
  private final int precision;
  private final int maxExponent;

  Oracle(Element element, int precision, int maxExponent) {
    this.element = element;
    this.precision = precision;
    this.maxExponent = maxExponent;
  }

  public Element element() {
    return element;
  }

  /** The bits in a significand, with the leading one. */
  public int precision() {
    return precision;
  }

  public int maxExponent() {
    return maxExponent;
  }

  public double maxValue() {
    return Math.scalb(2 - Math.scalb(1.0, 1 - precision), maxExponent);
  }

  public double minValue() {
    return Math.scalb(1.0, lastPlace(Integer.MIN_VALUE));
  }

  /** The true sum, rounded once to this format. */
  public double sum(double... terms) {
    double[] ones = new double[terms.length];
    Arrays.fill(ones, 1);
    return dot(terms, ones);
  }

  /** The true sum of the true products, rounded once to this format. */
  public double dot(double[] a, double[] b) {
    BigDecimal total = BigDecimal.ZERO;
    double notFinite = 0;
    boolean allNegativeZeros = a.length > 0;
    for (int i = 0; i < a.length; i++) {
      if (Double.isFinite(a[i]) && Double.isFinite(b[i])) {
        total = total.add(new BigDecimal(a[i]).multiply(new BigDecimal(b[i])));
      } else {
        notFinite += a[i] * b[i];
      }
      allNegativeZeros &= (a[i] == 0 || b[i] == 0) && Double.compare(a[i] * b[i], -0.0) == 0;
    }
    if (notFinite != 0) {
      return Double.isNaN(notFinite) ? Double.NaN : notFinite;
    }
    return allNegativeZeros ? -0.0 : round(total);
  }

  /** The nearest value of this format. */
  public double round(double value) {
    int last = lastPlace(Math.getExponent(value));
    return overflow(Math.scalb(Math.rint(Math.scalb(value, -last)), last));
  }

  /** The bits of a value of this format, or of its canonical NaN. */
  public long encode(double value) {
    return switch (this) {
      case FLOAT16 -> Double.isNaN(value) ? 0x7E00 : Float.floatToFloat16((float) value) & 0xFFFF;
      case BFLOAT16 -> Float.floatToIntBits((float) value) >>> 16;
      case FLOAT -> Integer.toUnsignedLong(Float.floatToIntBits((float) value));
      case DOUBLE -> Double.doubleToLongBits(value);
    };
  }

  public double decode(long bits) {
    return switch (this) {
      case FLOAT16 -> Float.float16ToFloat((short) bits);
      case BFLOAT16 -> Float.intBitsToFloat((int) bits << 16);
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
    };
  }

  private double round(BigDecimal value) {
    BigDecimal size = value.abs();
    // Just below a power of two, the nearest double has too high an exponent.
    int exponent = Math.min(Math.getExponent(size.doubleValue()), Double.MAX_EXPONENT);
    if (size.compareTo(power(exponent)) < 0) {
      exponent--;
    }
    int last = lastPlace(exponent);
    double units = size.multiply(power(-last)).setScale(0, RoundingMode.HALF_EVEN).doubleValue();
    return overflow(Math.copySign(Math.scalb(units, last), value.signum()));
  }

  private double overflow(double value) {
    return Math.abs(value) > maxValue() ? value * Double.POSITIVE_INFINITY : value;
  }

  /** The exponent of the last place of numbers that have the given exponent. */
  private int lastPlace(int exponent) {
    return Math.max(exponent, 1 - maxExponent) - (precision - 1);
  }

  private static BigDecimal power(int exponent) {
    return (exponent < 0 ? new BigDecimal("0.5") : BigDecimal.TWO).pow(Math.abs(exponent));
  }
}
