package dev.tutti.arithmetic;

/**
 * What a head leaves of a number, as an integer: the <i>code</i> counts units of 2^-31 of the
 * head's last place. A tail of 4 bytes is the code, and one of 2 bytes is its upper half. Codes are
 * even, which leaves bit 0 to mark a rest that has none.
 *
 * <p>An <i>anchor</i> is 1.5 times the power of two whose last place is that unit. Adding it to a
 * rest leaves the code in the low bits of the sum, with no conversion or division.
 */
final class Tails {
  /** In place of a code, for a rest that is too fine or too large for one. */
  static final int MISFIT = 1;

  static final long EXPONENT = 0x7FFL << 52;

  /** The exponent of the smallest anchor, whose unit is the smallest double. */
  static final long MIN_EXPONENT = 1L << 52;

  static final long ONE_HALF = 1L << 51;

  private Tails() {}

  /** From the exponent field of a head, as a double, to that of its anchor. */
  static long offset(Format format) {
    return (long) (Double.PRECISION - format.precision - (Integer.SIZE - 1)) << 52;
  }

  /** The bits of a code that a tail of so many bytes cannot carry. */
  static int droppedBits(int width) {
    return switch (width) {
      case 0 -> -1;
      case Short.BYTES -> 0xFFFF;
      case Integer.BYTES -> MISFIT;
      default -> 0;
    };
  }

  /** A code that decodes to exactly the rest, or {@link #MISFIT}. */
  static int encode(double head, double rest, long offset) {
    double anchor = Double.longBitsToDouble(anchor(head, offset));
    int code = (int) Double.doubleToRawLongBits(rest + anchor) & ~MISFIT;
    return decode(head, code, offset) == rest ? code : MISFIT;
  }

  /** A code of 0 gives -0. */
  static double decode(double head, int code, long offset) {
    long anchor = anchor(head, offset);
    return -(Double.longBitsToDouble(anchor) - Double.longBitsToDouble(anchor + code));
  }

  private static long anchor(double head, long offset) {
    long exponent = (Double.doubleToRawLongBits(head) & EXPONENT) + offset;
    return Math.max(exponent, MIN_EXPONENT) | ONE_HALF;
  }
}
