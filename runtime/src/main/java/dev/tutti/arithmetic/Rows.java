package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Distillation.BLOCK;
import static dev.tutti.arithmetic.Distillation.ROW_BYTES;
import static dev.tutti.arithmetic.Lanes.BYTES;
import static dev.tutti.arithmetic.Lanes.DOUBLES;
import static dev.tutti.arithmetic.Lanes.HALF_FLOATS;
import static dev.tutti.arithmetic.Lanes.LONGS;
import static dev.tutti.arithmetic.Lanes.ORDER;
import static dev.tutti.arithmetic.Lanes.inBounds;
import static dev.tutti.memory.Raw.ALL;
import static jdk.incubator.vector.VectorOperators.D2F;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.LongVector;

/**
 * Converts between a block of elements in memory and a row of doubles, for {@link Distillation}.
 */
final class Rows {
  private static final int LANES = DOUBLES.length();
  private static final Packed FLOAT16 = new Packed(10, -14);
  private static final Packed BFLOAT16 = new Packed(7, Float.MIN_EXPONENT);

  private Rows() {}

  /** Fills a row from each operand. An element that is not finite may become any such value. */
  static void load(Format format, long[] operands, int n, long at, long rows) {
    switch (format) {
      case DOUBLE -> loadDoubles(operands, n, at, rows);
      case FLOAT -> loadFloats(operands, n, at, rows);
      case FLOAT16 -> FLOAT16.load(operands, n, at, rows);
      case BFLOAT16 -> BFLOAT16.load(operands, n, at, rows);
    }
  }

  /** Rounds a row of finite values to nearest, and stores them. */
  static void store(Format format, long row, long address) {
    switch (format) {
      case DOUBLE -> storeDoubles(row, address);
      case FLOAT -> storeFloats(row, address);
      case FLOAT16 -> FLOAT16.store(row, address);
      case BFLOAT16 -> BFLOAT16.store(row, address);
    }
  }

  private static void loadDoubles(long[] operands, int n, long at, long rows) {
    for (int row = 0; row < n; row++) {
      long address = inBounds(operands[row] + at);
      long to = inBounds(rows + (long) row * ROW_BYTES);
      for (int i = 0; i < BLOCK; i += LANES) {
        DoubleVector.fromMemorySegment(DOUBLES, ALL, address + (long) i * Double.BYTES, ORDER)
            .intoMemorySegment(ALL, to + (long) i * Double.BYTES, ORDER);
      }
    }
  }

  private static void storeDoubles(long row, long address) {
    for (int i = 0; i < BLOCK; i += LANES) {
      DoubleVector.fromMemorySegment(DOUBLES, ALL, row + (long) i * Double.BYTES, ORDER)
          .intoMemorySegment(ALL, address + (long) i * Double.BYTES, ORDER);
    }
  }

  private static void loadFloats(long[] operands, int n, long at, long rows) {
    for (int row = 0; row < n; row++) {
      long address = inBounds(operands[row] + at);
      long to = inBounds(rows + (long) row * ROW_BYTES);
      for (int i = 0; i < BLOCK; i += LANES) {
        FloatVector floats =
            FloatVector.fromMemorySegment(
                HALF_FLOATS, ALL, address + (long) i * Float.BYTES, ORDER);
        floats
            .convertShape(F2D, DOUBLES, 0)
            .intoMemorySegment(ALL, to + (long) i * Double.BYTES, ORDER);
      }
    }
  }

  private static void storeFloats(long row, long address) {
    for (int i = 0; i < BLOCK; i += LANES) {
      DoubleVector.fromMemorySegment(DOUBLES, ALL, row + (long) i * Double.BYTES, ORDER)
          .convertShape(D2F, HALF_FLOATS, 0)
          .intoMemorySegment(ALL, address + (long) i * Float.BYTES, ORDER);
    }
  }

  /**
   * A 16-bit format, which the Vector API has no lanes for. Each long lane holds four elements, and
   * shifts take them out and put them back. That shuffles a row, but every row alike.
   */
  private record Packed(int fractionBits, int minExponent) {
    private static final int PER_LANE = Long.SIZE / Short.SIZE;
    private static final int VECTORS = BLOCK * Short.BYTES / BYTES;
    private static final long MAGNITUDE = 0x7FFF;
    private static final long SIGN = 0x8000;
    private static final int SIGN_SHIFT = Long.SIZE - Short.SIZE;
    private static final int DOUBLE_FRACTION_BITS = Double.PRECISION - 1;

    void load(long[] operands, int n, long at, long rows) {
      long minNormal = minNormalBits();
      long rebias = minNormal - (1L << DOUBLE_FRACTION_BITS);
      long dropped = (long) DOUBLE_FRACTION_BITS - fractionBits;
      long to = rows;
      for (int i = 0; i < n * VECTORS; i++) {
        long address = inBounds(operands[i / VECTORS] + at + (long) (i % VECTORS) * BYTES);
        LongVector bits = LongVector.fromMemorySegment(LONGS, ALL, address, ORDER);
        for (int k = 0; k < PER_LANE; k++, to += BYTES) {
          LongVector magnitude = bits.and(MAGNITUDE);
          LongVector shifted = magnitude.lanewise(LSHL, dropped);
          DoubleVector subnormal =
              shifted.or(minNormal).reinterpretAsDoubles().sub(Double.longBitsToDouble(minNormal));
          shifted
              .add(rebias)
              .blend(subnormal.reinterpretAsLongs(), magnitude.compare(LT, 1L << fractionBits))
              .blend(Double.doubleToRawLongBits(Double.NaN), magnitude.compare(GE, infinity()))
              .or(bits.and(SIGN).lanewise(LSHL, SIGN_SHIFT))
              .intoMemorySegment(ALL, inBounds(to), ORDER);
          bits = bits.lanewise(LSHR, Short.SIZE);
        }
      }
    }

    /**
     * Adding a power of two whose last place is the element's makes the processor round, and leaves
     * the element's significand in the low bits of the sum.
     */
    void store(long row, long address) {
      long minNormal = minNormalBits();
      long dropped = (long) DOUBLE_FRACTION_BITS - fractionBits;
      for (int first = 0; first < BLOCK; first += PER_LANE * LANES) {
        LongVector packed = LongVector.zero(LONGS);
        for (int k = 0; k < PER_LANE; k++) {
          DoubleVector value =
              DoubleVector.fromMemorySegment(
                  DOUBLES, ALL, row + (long) (first + k * LANES) * Double.BYTES, ORDER);
          LongVector bits = value.reinterpretAsLongs();
          LongVector binade =
              bits.and(Double.doubleToRawLongBits(Double.POSITIVE_INFINITY)).max(minNormal);
          LongVector power = binade.add(dropped << DOUBLE_FRACTION_BITS);
          LongVector significand =
              value.abs().add(power.reinterpretAsDoubles()).reinterpretAsLongs().sub(power);
          LongVector element =
              binade
                  .sub(minNormal)
                  .lanewise(LSHR, dropped)
                  .add(significand)
                  .min(infinity())
                  .or(bits.lanewise(LSHR, SIGN_SHIFT).and(SIGN));
          packed = packed.or(element.lanewise(LSHL, (long) k * Short.SIZE));
        }
        packed.intoMemorySegment(ALL, address + (long) first * Short.BYTES, ORDER);
      }
    }

    /** The format's smallest normal number, as the bits of a double. */
    private long minNormalBits() {
      return (long) (minExponent + Double.MAX_EXPONENT) << DOUBLE_FRACTION_BITS;
    }

    private long infinity() {
      return MAGNITUDE & (-1L << fractionBits);
    }
  }
}
