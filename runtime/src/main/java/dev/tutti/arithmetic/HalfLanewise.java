package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Lanes.BYTES;
import static dev.tutti.arithmetic.Lanes.FLOATS;
import static dev.tutti.arithmetic.Lanes.INTS;
import static dev.tutti.arithmetic.Lanes.ORDER;
import static dev.tutti.arithmetic.Lanes.inBounds;
import static dev.tutti.memory.Raw.ALL;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * SUM, MIN or MAX of a 16-bit format, where only the result is rounded. So it serves for a sum of
 * two operands, and for the others with any number. Each int lane holds two elements, which are
 * widened to floats in turn. A float has twice their precision and more, so rounding to it first
 * does no harm.
 */
record HalfLanewise(Format format, Operator operator, Kernel scalar) implements Kernel {
  private static final int SIGN = 0x8000;
  private static final int MAGNITUDE = 0x7FFF;
  private static final int FLOAT_FRACTION_BITS = Float.PRECISION - 1;
  private static final int FLOAT_INFINITY = 0x7F80_0000;
  private static final int FLOAT16_INFINITY = 0x7C00;
  private static final int FLOAT16_FRACTION_BITS = 10;
  private static final int DROPPED_BITS = FLOAT_FRACTION_BITS - FLOAT16_FRACTION_BITS;
  private static final float FLOAT16_MIN_NORMAL = 0x1p-14f;
  private static final int MIN_NORMAL_BITS = Float.floatToRawIntBits(FLOAT16_MIN_NORMAL);
  private static final int FLOAT16_OVERFLOW_BITS = Float.floatToRawIntBits(0x1p16f);

  @Override
  public void reduce(long[] operands, int n, long target, long from, long to) {
    long end = to - (to - from) % BYTES;
    boolean brain = format == Format.BFLOAT16;
    int nan = format.encode(Double.NaN);
    float identity =
        operator == Operator.SUM
            ? -0f
            : operator == Operator.MIN ? Float.POSITIVE_INFINITY : Float.NEGATIVE_INFINITY;
    for (long at = from; at != end; at += BYTES) {
      IntVector packed = IntVector.zero(INTS);
      for (int shift = 0; shift < Integer.SIZE; shift += Short.SIZE) {
        FloatVector result = FloatVector.broadcast(FLOATS, identity);
        for (int i = 0; i < n; i++) {
          IntVector bits =
              IntVector.fromMemorySegment(INTS, ALL, inBounds(operands[i] + at), ORDER)
                  .lanewise(LSHR, shift);
          IntVector wide;
          if (brain) {
            wide = bits.lanewise(LSHL, Short.SIZE);
          } else {
            IntVector magnitude = bits.and(MAGNITUDE);
            IntVector shifted = magnitude.lanewise(LSHL, DROPPED_BITS);
            FloatVector subnormal =
                shifted.or(MIN_NORMAL_BITS).reinterpretAsFloats().sub(FLOAT16_MIN_NORMAL);
            wide =
                shifted
                    .add(MIN_NORMAL_BITS - (1 << FLOAT_FRACTION_BITS))
                    .blend(
                        subnormal.reinterpretAsInts(),
                        magnitude.compare(LT, 1 << FLOAT16_FRACTION_BITS))
                    .blend(shifted.or(FLOAT_INFINITY), magnitude.compare(GE, FLOAT16_INFINITY))
                    .or(bits.and(SIGN).lanewise(LSHL, Short.SIZE));
          }
          FloatVector next = wide.reinterpretAsFloats();
          result =
              operator == Operator.SUM
                  ? result.add(next)
                  : operator == Operator.MIN ? result.min(next) : result.max(next);
        }
        IntVector bits = result.reinterpretAsInts();
        IntVector upper = bits.lanewise(LSHR, Short.SIZE);
        IntVector element;
        if (brain) {
          element = bits.add(upper.and(1)).add(MAGNITUDE).lanewise(LSHR, Short.SIZE);
        } else {
          // Adding a power of two whose last place is the element's makes the processor round.
          IntVector binade =
              bits.and(FLOAT_INFINITY).max(MIN_NORMAL_BITS).min(FLOAT16_OVERFLOW_BITS);
          IntVector power = binade.add(DROPPED_BITS << FLOAT_FRACTION_BITS);
          IntVector significand =
              result.abs().add(power.reinterpretAsFloats()).reinterpretAsInts().sub(power);
          element =
              binade
                  .sub(MIN_NORMAL_BITS)
                  .lanewise(LSHR, DROPPED_BITS)
                  .add(significand)
                  .min(FLOAT16_INFINITY)
                  .or(upper.and(SIGN));
        }
        element = element.blend(nan, bits.and(Integer.MAX_VALUE).compare(GE, FLOAT_INFINITY + 1));
        packed = packed.or(element.lanewise(LSHL, shift));
      }
      packed.intoMemorySegment(ALL, inBounds(target + at), ORDER);
    }
    scalar.reduce(operands, n, target, end, to);
  }
}
