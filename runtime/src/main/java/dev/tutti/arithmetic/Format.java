package dev.tutti.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.tutti.memory.Raw;

/**
 * The floating-point formats. A double holds every value of each, so kernels compute in doubles.
 * Every NaN that leaves here is the positive quiet one with no payload.
 */
enum Format {
  FLOAT16(2, 11),
  BFLOAT16(2, 8),
  FLOAT(4, Float.PRECISION),
  DOUBLE(8, Double.PRECISION);

  private static final int FLOAT16_NAN = 0x7E00;

  /** The low bits of a float that a bfloat16 lacks. */
  private static final int BFLOAT16_SHIFT = 16;

  final int width;

  /** The bits in a significand, with the leading one. */
  final int precision;

  Format(int width, int precision) {
    this.width = width;
    this.precision = precision;
  }

  double load(long address) {
    if (this == DOUBLE) {
      return Double.longBitsToDouble(Raw.getLong(address));
    }
    return decode(this == FLOAT ? Raw.getInt(address) : Raw.ALL.get(JAVA_SHORT_UNALIGNED, address));
  }

  /** Rounds to the nearest value of this format, and stores it. */
  void store(long address, double value) {
    if (this == DOUBLE) {
      Raw.putLong(address, Double.doubleToLongBits(value));
    } else if (this == FLOAT) {
      Raw.putInt(address, encode(value));
    } else {
      Raw.ALL.set(JAVA_SHORT_UNALIGNED, address, (short) encode(value));
    }
  }

  /**
   * The nearest value of this format. Rounding a double sum or product of two narrow values gives
   * what the narrow operation would, since a double has more than twice their precision.
   */
  double round(double value) {
    return this == DOUBLE ? value : decode(encode(value));
  }

  /** The value of this format that is nearest to the true sum of two finite doubles. */
  double roundSum(double a, double b) {
    double sum = a + b;
    return this == DOUBLE ? sum : round(Rounding.toOdd(sum, Rounding.error(a, b, sum)));
  }

  /** The value of some bits, for any format but DOUBLE. */
  float decode(int bits) {
    if (this == FLOAT16) {
      return Float.float16ToFloat((short) bits);
    }
    return Float.intBitsToFloat(this == FLOAT ? bits : bits << BFLOAT16_SHIFT);
  }

  /** The bits of the nearest value, for any format but DOUBLE. */
  int encode(double value) {
    if (this == FLOAT) {
      return Float.floatToIntBits((float) value);
    }
    float odd = Rounding.toOddFloat(value);
    if (this == FLOAT16) {
      return Float.isNaN(odd) ? FLOAT16_NAN : Float.floatToFloat16(odd);
    }
    int bits = Float.floatToIntBits(odd);
    int belowHalf = (1 << (BFLOAT16_SHIFT - 1)) - 1;
    return (bits + belowHalf + ((bits >>> BFLOAT16_SHIFT) & 1)) >>> BFLOAT16_SHIFT;
  }
}
