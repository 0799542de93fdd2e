package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Lanes.BYTES;
import static dev.tutti.arithmetic.Lanes.DOUBLES;
import static dev.tutti.arithmetic.Lanes.HALF_FLOATS;
import static dev.tutti.arithmetic.Lanes.INTS;
import static dev.tutti.arithmetic.Lanes.LONGS;
import static dev.tutti.arithmetic.Lanes.ORDER;
import static dev.tutti.arithmetic.Lanes.inBounds;
import static dev.tutti.memory.Raw.ALL;
import static jdk.incubator.vector.VectorOperators.D2F;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.UMIN;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.Vector;

/**
 * Exact sums in one pass over the operands, for as long as a cheap accumulator loses nothing.
 * Doubles try {@link SharedScale} first, and then two-sums, which let each element have a scale of
 * its own.
 */
final class FirstTier {

  private static final int FLOAT_FRACTION_BITS = Float.PRECISION - 1;
  private static final int FLOAT_INFINITY = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);

  private FirstTier() {}

  /** Sums whole vectors from the start of the range, and returns where it had to stop. */
  static long reduce(Format format, long[] operands, int n, long target, long from, long to) {
    long end = to - (to - from) % BYTES;
    return switch (format) {
      case DOUBLE -> {
        long stop = SharedScale.reduce(operands, n, target, from, end);
        // A last odd vector is not worth waking another kernel for.
        yield end - stop < SharedScale.STEP ? stop : doubles(operands, n, target, stop, end);
      }
      case FLOAT -> floats(operands, n, target, from, end);
      case FLOAT16, BFLOAT16 -> from;
    };
  }

  /**
   * The first tier of {@link ExactKernel}. Errors are carried negated, as an excess that is never
   * -0, so subtracting it keeps the sign of a zero sum. An addition was exact if subtracting either
   * addend gives back the other.
   */
  private static long doubles(long[] operands, int n, long target, long from, long to) {
    for (long at = from; at != to; at += BYTES) {
      DoubleVector first =
          DoubleVector.fromMemorySegment(DOUBLES, ALL, inBounds(operands[0] + at), ORDER);
      DoubleVector second =
          DoubleVector.fromMemorySegment(DOUBLES, ALL, inBounds(operands[1] + at), ORDER);
      DoubleVector sum = first.add(second);
      DoubleVector part = sum.sub(first);
      DoubleVector excess = sum.sub(part).sub(first).add(part.sub(second));
      LongVector lost = LongVector.zero(LONGS);
      for (int i = 2; i < n; i++) {
        DoubleVector term =
            DoubleVector.fromMemorySegment(DOUBLES, ALL, inBounds(operands[i] + at), ORDER);
        DoubleVector nextSum = sum.add(term);
        part = nextSum.sub(sum);
        DoubleVector error = nextSum.sub(part).sub(sum).add(part.sub(term));
        DoubleVector nextExcess = excess.add(error);
        lost =
            lost.or(
                nextExcess
                    .sub(excess)
                    .reinterpretAsLongs()
                    .lanewise(XOR, error.reinterpretAsLongs()));
        lost =
            lost.or(
                nextExcess
                    .sub(error)
                    .reinterpretAsLongs()
                    .lanewise(XOR, excess.reinterpretAsLongs()));
        sum = nextSum;
        excess = nextExcess;
      }
      DoubleVector result = sum.sub(excess);
      if (lost.compare(NE, 0).or(result.compare(NE, result).cast(LONGS)).anyTrue()) {
        return at;
      }
      result.intoMemorySegment(ALL, inBounds(target + at), ORDER);
    }
    return to;
  }

  /** A double holds a sum of floats exactly if their exponents are close enough together. */
  private static long floats(long[] operands, int n, long target, long from, long to) {
    int carryBits = Integer.SIZE - Integer.numberOfLeadingZeros(n - 1);
    int spread = (Double.PRECISION - Float.PRECISION - carryBits) << FLOAT_FRACTION_BITS;
    for (long at = from; at != to; at += BYTES) {
      Vector<Double> low = DoubleVector.broadcast(DOUBLES, -0.0);
      Vector<Double> high = low;
      IntVector largest = IntVector.zero(INTS);
      IntVector smallest = IntVector.broadcast(INTS, -1);
      for (int i = 0; i < n; i++) {
        long address = inBounds(operands[i] + at);
        low =
            low.add(
                FloatVector.fromMemorySegment(HALF_FLOATS, ALL, address, ORDER)
                    .convertShape(F2D, DOUBLES, 0));
        high =
            high.add(
                FloatVector.fromMemorySegment(HALF_FLOATS, ALL, address + BYTES / 2, ORDER)
                    .convertShape(F2D, DOUBLES, 0));
        IntVector magnitude =
            IntVector.fromMemorySegment(INTS, ALL, address, ORDER).and(Integer.MAX_VALUE);
        largest = largest.max(magnitude);
        // Subtracting 1 makes a zero the largest unsigned number, so that it does not count.
        smallest = smallest.lanewise(UMIN, magnitude.sub(1));
      }
      if (largest
          .sub(smallest)
          .compare(GE, spread)
          .or(largest.compare(GE, FLOAT_INFINITY))
          .anyTrue()) {
        return at;
      }
      low.convertShape(D2F, HALF_FLOATS, 0).intoMemorySegment(ALL, inBounds(target + at), ORDER);
      high.convertShape(D2F, HALF_FLOATS, 0)
          .intoMemorySegment(ALL, inBounds(target + at) + BYTES / 2, ORDER);
    }
    return to;
  }
}
