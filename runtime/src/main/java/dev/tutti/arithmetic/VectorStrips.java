package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Lanes.DOUBLES;
import static dev.tutti.arithmetic.Lanes.HALF_FLOATS;
import static dev.tutti.arithmetic.Lanes.HALF_INTS;
import static dev.tutti.arithmetic.Lanes.HALF_SHORTS;
import static dev.tutti.arithmetic.Lanes.INTS;
import static dev.tutti.arithmetic.Lanes.LONGS;
import static dev.tutti.arithmetic.Lanes.ORDER;
import static dev.tutti.arithmetic.Lanes.inBounds;
import static dev.tutti.memory.Raw.ALL;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.I2L;
import static jdk.incubator.vector.VectorOperators.I2S;
import static jdk.incubator.vector.VectorOperators.L2I;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.OR;
import static jdk.incubator.vector.VectorOperators.S2I;
import static jdk.incubator.vector.VectorOperators.UMIN;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;

/** The formulas of {@link ScalarStrips} and {@link Tails}, a vector at a time. */
final class VectorStrips implements StripKernel {
  static final VectorStrips INSTANCE = new VectorStrips();

  private static final ScalarStrips TWIN = ScalarStrips.INSTANCE;
  private static final int LANES = DOUBLES.length();

  /** Codes are even, and have 32 bits. */
  private static final long CODE_BITS = 0xFFFF_FFFFL & ~Tails.MISFIT;

  private static final long CODE_SIGN = 1L << (Integer.SIZE - 1);

  private VectorStrips() {}

  @Override
  public int sum(Format format, long[] vectors, int n, double[] sums, double[] rests, int count) {
    if (count < LANES || format.width < Float.BYTES) {
      return 0;
    }
    return format == Format.DOUBLE
        ? sumDoubles(vectors, n, sums, rests, count)
        : sumFloats(vectors, n, sums, rests, count);
  }

  @Override
  public long twoSum(double[] sums, double[] terms, int from, int to) {
    int end = from + DOUBLES.loopBound(to - from);
    LongVector bits = LongVector.zero(LONGS);
    for (int i = from; i < end; i += LANES) {
      DoubleVector before = DoubleVector.fromArray(DOUBLES, sums, i);
      DoubleVector term = DoubleVector.fromArray(DOUBLES, terms, i);
      DoubleVector sum = before.add(term);
      DoubleVector part = sum.sub(before);
      DoubleVector loss = term.sub(part).sub(sum.sub(part).sub(before));
      sum.intoArray(sums, i);
      loss.intoArray(terms, i);
      bits = bits.or(loss.reinterpretAsLongs());
    }
    return (bits.reduceLanes(OR) & Long.MAX_VALUE) | TWIN.twoSum(sums, terms, end, to);
  }

  @Override
  public void encode(double[] heads, double[] rests, long offset, int[] codes, int from, int to) {
    int end = from + DOUBLES.loopBound(to - from);
    for (int i = from; i < end; i += LANES) {
      LongVector anchorBits =
          DoubleVector.fromArray(DOUBLES, heads, i)
              .reinterpretAsLongs()
              .and(Tails.EXPONENT)
              .add(offset)
              .max(Tails.MIN_EXPONENT)
              .or(Tails.ONE_HALF);
      DoubleVector anchor = anchorBits.reinterpretAsDoubles();
      DoubleVector rest = DoubleVector.fromArray(DOUBLES, rests, i);
      // Extends the sign with no arithmetic shift, which AVX2 lacks for longs.
      LongVector code =
          rest.add(anchor).reinterpretAsLongs().add(CODE_SIGN).and(CODE_BITS).sub(CODE_SIGN);
      DoubleVector decoded = anchorBits.add(code).reinterpretAsDoubles().sub(anchor);
      ((IntVector)
              code.blend(Tails.MISFIT, decoded.compare(NE, rest).cast(LONGS))
                  .convertShape(L2I, HALF_INTS, 0))
          .intoArray(codes, i);
    }
    TWIN.encode(heads, rests, offset, codes, end, to);
  }

  @Override
  public void decode(double[] heads, int[] codes, long offset, double[] rests, int from, int to) {
    int end = from + DOUBLES.loopBound(to - from);
    for (int i = from; i < end; i += LANES) {
      LongVector anchorBits =
          DoubleVector.fromArray(DOUBLES, heads, i)
              .reinterpretAsLongs()
              .and(Tails.EXPONENT)
              .add(offset)
              .max(Tails.MIN_EXPONENT)
              .or(Tails.ONE_HALF);
      DoubleVector moved =
          anchorBits
              .add(IntVector.fromArray(HALF_INTS, codes, i).convertShape(I2L, LONGS, 0))
              .reinterpretAsDoubles();
      anchorBits.reinterpretAsDoubles().sub(moved).neg().intoArray(rests, i);
    }
    TWIN.decode(heads, codes, offset, rests, end, to);
  }

  @Override
  public void shorten(int[] codes, short[] tails, int from, int to) {
    int end = from + INTS.loopBound(to - from);
    for (int i = from; i < end; i += INTS.length()) {
      IntVector upper = IntVector.fromArray(INTS, codes, i).lanewise(ASHR, Short.SIZE);
      ((ShortVector) upper.convertShape(I2S, HALF_SHORTS, 0)).intoArray(tails, i);
    }
    TWIN.shorten(codes, tails, end, to);
  }

  @Override
  public void lengthen(short[] tails, int[] codes, int from, int to) {
    int end = from + INTS.loopBound(to - from);
    for (int i = from; i < end; i += INTS.length()) {
      IntVector wide =
          (IntVector) ShortVector.fromArray(HALF_SHORTS, tails, i).convertShape(S2I, INTS, 0);
      wide.lanewise(LSHL, Short.SIZE).intoArray(codes, i);
    }
    TWIN.lengthen(tails, codes, end, to);
  }

  @Override
  public int count(int[] codes, int bits, int from, int to) {
    int end = from + INTS.loopBound(to - from);
    IntVector found = IntVector.zero(INTS);
    for (int i = from; i < end; i += INTS.length()) {
      found = found.add(IntVector.fromArray(INTS, codes, i).and(bits).lanewise(UMIN, 1));
    }
    return found.reduceLanes(ADD) + TWIN.count(codes, bits, end, to);
  }

  /** The last vector may overlap the one before, which only repeats some work. */
  private static int sumDoubles(long[] vectors, int n, double[] sums, double[] rests, int count) {
    LongVector restBits = LongVector.zero(LONGS);
    for (int next = 0; next < count; next += LANES) {
      int i = Math.min(next, count - LANES);
      long at = (long) i * Double.BYTES;
      DoubleVector sum =
          DoubleVector.fromMemorySegment(DOUBLES, ALL, inBounds(vectors[0] + at), ORDER);
      DoubleVector rest = DoubleVector.broadcast(DOUBLES, -0.0);
      LongVector lost = LongVector.zero(LONGS);
      for (int k = 1; k < n; k++) {
        DoubleVector term =
            DoubleVector.fromMemorySegment(DOUBLES, ALL, inBounds(vectors[k] + at), ORDER);
        DoubleVector nextSum = sum.add(term);
        DoubleVector part = nextSum.sub(sum);
        DoubleVector loss = term.sub(part).sub(nextSum.sub(part).sub(sum));
        DoubleVector nextRest = rest.add(loss);
        part = nextRest.sub(rest);
        lost = lost.or(loss.sub(part).sub(nextRest.sub(part).sub(rest)).reinterpretAsLongs());
        sum = nextSum;
        rest = nextRest;
      }
      if (lost.and(Long.MAX_VALUE).compare(NE, 0).anyTrue()) {
        return 0;
      }
      sum.intoArray(sums, i);
      rest.intoArray(rests, i);
      restBits = restBits.or(rest.reinterpretAsLongs());
    }
    return (restBits.reduceLanes(OR) & Long.MAX_VALUE) == 0 ? 1 : 2;
  }

  /** As {@link #sumDoubles}. */
  private static int sumFloats(long[] vectors, int n, double[] sums, double[] rests, int count) {
    LongVector restBits = LongVector.zero(LONGS);
    for (int next = 0; next < count; next += LANES) {
      int i = Math.min(next, count - LANES);
      long at = (long) i * Float.BYTES;
      DoubleVector sum =
          (DoubleVector)
              FloatVector.fromMemorySegment(HALF_FLOATS, ALL, inBounds(vectors[0] + at), ORDER)
                  .convertShape(F2D, DOUBLES, 0);
      DoubleVector rest = DoubleVector.broadcast(DOUBLES, -0.0);
      LongVector lost = LongVector.zero(LONGS);
      for (int k = 1; k < n; k++) {
        DoubleVector term =
            (DoubleVector)
                FloatVector.fromMemorySegment(HALF_FLOATS, ALL, inBounds(vectors[k] + at), ORDER)
                    .convertShape(F2D, DOUBLES, 0);
        DoubleVector nextSum = sum.add(term);
        DoubleVector part = nextSum.sub(sum);
        DoubleVector loss = term.sub(part).sub(nextSum.sub(part).sub(sum));
        DoubleVector nextRest = rest.add(loss);
        part = nextRest.sub(rest);
        lost = lost.or(loss.sub(part).sub(nextRest.sub(part).sub(rest)).reinterpretAsLongs());
        sum = nextSum;
        rest = nextRest;
      }
      if (lost.and(Long.MAX_VALUE).compare(NE, 0).anyTrue()) {
        return 0;
      }
      sum.intoArray(sums, i);
      rest.intoArray(rests, i);
      restBits = restBits.or(rest.reinterpretAsLongs());
    }
    return (restBits.reduceLanes(OR) & Long.MAX_VALUE) == 0 ? 1 : 2;
  }
}
