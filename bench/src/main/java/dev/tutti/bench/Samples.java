package dev.tutti.bench;

import dev.tutti.Type;

/**
 * The values that ranks send, and their true sums, with no use of the library's arithmetic.
 *
 * <p>Every value is a pseudo-random whole number of <em>units</em>. For an integer type a unit is
 * 1. For a floating type values lie in [-1, 1) and fill the significand, so plain additions round;
 * yet the units of all ranks add up exactly in a long, and one conversion rounds that sum.
 */
final class Samples {
  private final Type type;
  private final int ranks;

  /** The bits of a floating type's significand; 0 for an integer type. */
  private final int precision;

  private final int unusedBits;
  private final double unit;

  Samples(Type type, int ranks) {
    this.type = type;
    this.ranks = ranks;
    this.precision =
        switch (type) {
          case DOUBLE -> Double.PRECISION;
          case FLOAT -> Float.PRECISION;
          case FLOAT16 -> 11;
          case BFLOAT16 -> 8;
          default -> 0;
        };
    int bits = Math.min(precision, Long.SIZE - 2 - growthBits());
    this.unusedBits = isFloating() ? Long.SIZE - 1 - bits : 0;
    this.unit = Math.scalb(1.0, -bits);
  }

  boolean isFloating() {
    return precision > 0;
  }

  /** An element of a rank's input. Each round has other values. */
  long units(int round, int rank, long index) {
    // The mixing function of SplitMix64 (Steele, Lea and Flood, 2014).
    long z = ((index * ranks + rank) * 2 + round + 1) * 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return (z ^ (z >>> 31)) >> unusedBits;
  }

  /** The sign-extended bits of the nearest element. Integers wrap round, as their sums do. */
  long bits(long units) {
    return switch (type) {
      case BOOLEAN, BYTE -> (byte) units;
      case SHORT, CHAR -> (short) units;
      case INT -> (int) units;
      case LONG -> units;
      case FLOAT16 -> Float.floatToFloat16((float) (units * unit));
      case BFLOAT16 -> toBfloat16((float) (units * unit));
      case FLOAT -> Float.floatToRawIntBits((float) (units * unit));
      case DOUBLE -> Double.doubleToRawLongBits((double) units * unit);
    };
  }

  /**
   * Whether plain additions, in some order, could have given a floating element.
   *
   * @param units the true sum
   * @param magnitude the sum of the terms' absolute values, in units
   */
  boolean isPlausibleSum(long bits, long units, long magnitude, int terms) {
    // Each of the additions errs by at most 2^-precision of its result (Higham, 2002, chapter 4).
    double bound =
        Math.expm1((terms - 1) * Math.log1p(Math.scalb(1.0, -precision))) * (double) magnitude;
    double got = value(bits) / unit;
    return Math.abs(got) < 0x1p62
        && got == Math.rint(got)
        && (double) Math.abs((long) got - units) <= bound;
  }

  /** How often a vector may be summed over all ranks in place before an element can overflow. */
  int sumsBeforeOverflow() {
    int maxExponent =
        switch (type) {
          case DOUBLE -> Double.MAX_EXPONENT;
          case FLOAT, BFLOAT16 -> Float.MAX_EXPONENT;
          case FLOAT16 -> 15;
          default -> Integer.MAX_VALUE;
        };
    return Math.max(1, maxExponent / Math.max(1, growthBits()));
  }

  /** An element for a message. */
  String text(long bits) {
    if (!isFloating()) {
      return String.valueOf(type == Type.CHAR ? bits & Character.MAX_VALUE : bits);
    }
    return value(bits) + " (" + Double.toHexString(value(bits)) + ")";
  }

  private double value(long bits) {
    return switch (type) {
      case FLOAT16 -> Float.float16ToFloat((short) bits);
      case BFLOAT16 -> Float.intBitsToFloat((int) bits << Short.SIZE);
      case FLOAT -> Float.intBitsToFloat((int) bits);
      default -> Double.longBitsToDouble(bits);
    };
  }

  /** The bits by which a sum over all ranks can outgrow its terms. */
  private int growthBits() {
    return Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
  }

  /** Rounds to the upper half, ties to even. */
  private static short toBfloat16(float value) {
    int bits = Float.floatToRawIntBits(value);
    return (short) ((bits + 0x7fff + ((bits >> Short.SIZE) & 1)) >> Short.SIZE);
  }
}
