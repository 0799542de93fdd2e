package dev.tutti.bench;

import dev.tutti.Type;
import dev.tutti.bench.Layout.Piece;

/**
 * Floating-point values from the standard normal distribution. The cost of an exact sum, and its
 * length on the wire, depend on the data: these have full significands and differing exponents.
 *
 * <p>A value is a multiple of {@code coarse} plus a smaller multiple of {@code fine}. The two grids
 * are such that plain additions of all ranks' parts on each are exact, so the true sum is two
 * doubles, and adding those rounds it once. Narrower types stay on the coarse grid, which spares
 * them a second rounding. Even with 1024 ranks, only doubles below 2^-31 and floats below 2^-17
 * lose bits to a grid.
 */
final class NormalSamples implements Samples {
  /** Values are cut off at 2^3 standard deviations, which one in 10^15 reaches. */
  private static final int MAGNITUDE_BITS = 3;

  private static final double LARGEST = 1 << MAGNITUDE_BITS;

  private final Type type;
  private final SplitMix random;

  /** The bits of the type's significand. */
  private final int precision;

  private final int maxExponent;

  /** The bits by which a sum over all ranks can outgrow its terms. */
  private final int growthBits;

  private final int coarseExponent;
  private final int fineExponent;

  NormalSamples(Type type, int ranks) {
    this.type = type;
    this.random = new SplitMix(ranks);
    this.precision =
        switch (type) {
          case FLOAT16 -> 11;
          case BFLOAT16 -> 8;
          case FLOAT -> Float.PRECISION;
          default -> Double.PRECISION;
        };
    this.maxExponent =
        switch (type) {
          case FLOAT16 -> 15;
          case FLOAT, BFLOAT16 -> Float.MAX_EXPONENT;
          default -> Double.MAX_EXPONENT;
        };
    this.growthBits = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1));
    this.coarseExponent = MAGNITUDE_BITS + growthBits - Double.PRECISION;
    this.fineExponent =
        type == Type.DOUBLE ? coarseExponent + growthBits - Double.PRECISION : coarseExponent;
  }

  @Override
  public long element(int round, int rank, long index) {
    return bits(term(round, rank, index));
  }

  @Override
  public long sum(int round, Piece piece, long index) {
    return bits(nearestElement(sumLess(0, round, piece, index)));
  }

  @Override
  public boolean isPlausibleSum(long bits, int round, Piece piece, long index) {
    int additions = piece.toRank() - piece.fromRank() - 1;
    double magnitude = 0;
    for (int rank = piece.fromRank(); rank < piece.toRank(); rank++) {
      magnitude += Math.abs(term(round, rank, piece.offset() + index));
    }
    // Each of the additions errs by at most 2^-precision of its result (Higham, 2002, chapter 4).
    double bound = Math.expm1(additions * Math.log1p(powerOfTwo(-precision))) * magnitude;
    return additions > 0 && Math.abs(sumLess(value(bits), round, piece, index)) <= bound;
  }

  @Override
  public int sumsBeforeOverflow() {
    return Math.max(1, (maxExponent - MAGNITUDE_BITS) / growthBits);
  }

  @Override
  public String text(long bits) {
    return value(bits) + " (" + Double.toHexString(value(bits)) + ")";
  }

  /** The true sum less a number near it, which cancels before anything is rounded. */
  private double sumLess(double near, int round, Piece piece, long index) {
    double coarse = 0;
    double fine = 0;
    for (int rank = piece.fromRank(); rank < piece.toRank(); rank++) {
      double term = term(round, rank, piece.offset() + index);
      double part = nearestMultiple(term, coarseExponent);
      coarse += part;
      fine += term - part;
    }
    return (coarse - near) + fine;
  }

  private double term(int round, int rank, long index) {
    double normal = Math.clamp(random.at(round, rank, index).nextGaussian(), -LARGEST, LARGEST);
    // Adding zero turns -0 into +0, whose sums have no special case.
    return nearestElement(nearestMultiple(normal, fineExponent)) + 0.0;
  }

  private double nearestElement(double value) {
    if (type == Type.DOUBLE) {
      return value;
    }
    int minExponent = 1 - maxExponent;
    return nearestMultiple(value, Math.max(Math.getExponent(value), minExponent) - precision + 1);
  }

  /** Of 2^exponent; ties go to even. */
  private static double nearestMultiple(double value, int exponent) {
    return Math.rint(value * powerOfTwo(-exponent)) * powerOfTwo(exponent);
  }

  private static double powerOfTwo(int exponent) {
    return Double.longBitsToDouble(
        (long) (exponent + Double.MAX_EXPONENT) << (Double.PRECISION - 1));
  }

  /** The bits of a value that the type holds exactly. */
  private long bits(double value) {
    return switch (type) {
      case FLOAT16 -> Float.floatToFloat16((float) value);
      case BFLOAT16 -> Float.floatToRawIntBits((float) value) >> Short.SIZE;
      case FLOAT -> Float.floatToRawIntBits((float) value);
      default -> Double.doubleToRawLongBits(value);
    };
  }

  private double value(long bits) {
    return switch (type) {
      case FLOAT16 -> Float.float16ToFloat((short) bits);
      case BFLOAT16 -> Float.intBitsToFloat((int) bits << Short.SIZE);
      case FLOAT -> Float.intBitsToFloat((int) bits);
      default -> Double.longBitsToDouble(bits);
    };
  }
}
