package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Lanes.BYTES;
import static dev.tutti.arithmetic.Lanes.DOUBLES;
import static dev.tutti.arithmetic.Lanes.ORDER;
import static dev.tutti.arithmetic.Lanes.inBounds;
import static dev.tutti.memory.Raw.ALL;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;

/**
 * Exact sums of wide or cancelling data, a block of elements at a time.
 *
 * <p>The operands are copied into rows of doubles. A pass adds the rows up, and replaces them by
 * the sum and the rounding errors, which have the same total (Ogita, Rump and Oishi, 2005). It also
 * bounds how far its result can be from that total. One pass settles nearly all wide data, and each
 * further pass copes with about 50 more bits of cancellation.
 */
final class Distillation {
  /** The elements in a block. Those of 32 operands fill about half of a first-level cache. */
  static final int BLOCK = 8 * DOUBLES.length();

  static final int ROW_BYTES = BLOCK * Double.BYTES;

  /** Beyond this many passes the scalar kernel is as fast. */
  private static final int MAX_PASSES = 12;

  /** Enlarges a number by more than the next two roundings can shrink it. */
  private static final double MARGIN = 1 + 0x1p-50;

  private static final ThreadLocal<Distillation> OF_THREAD = new ThreadLocal<>();

  /** A row of results, then one for each operand. Unlike an array, it can be aligned. */
  private MemorySegment memory = MemorySegment.NULL;

  static Distillation ofThisThread() {
    Distillation own = OF_THREAD.get();
    if (own == null) {
      own = new Distillation();
      OF_THREAD.set(own);
    }
    return own;
  }

  /** Sums the block that starts so many bytes in, or writes nothing and returns false. */
  boolean reduce(Format format, long[] operands, int n, long target, long at) {
    if (memory.byteSize() < (n + 1L) * ROW_BYTES) {
      memory = Arena.ofAuto().allocate((n + 1L) * ROW_BYTES, BYTES);
    }
    long results = memory.address();
    long rows = results + ROW_BYTES;
    Rows.load(format, operands, n, at, rows);
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      Outcome outcome = pass(rows, n, results, format != Format.DOUBLE);
      if (outcome == Outcome.SETTLED) {
        Rows.store(format, results, target + at);
        return true;
      }
      if (outcome == Outcome.NOT_FINITE) {
        break;
      }
    }
    return false;
  }

  private enum Outcome {
    SETTLED,
    UNSURE,
    NOT_FINITE
  }

  /**
   * Errors are carried negated, as what was added in excess. All of them are then +0 when all terms
   * are -0, and subtracting them keeps that sum's sign.
   *
   * @param toOdd whether to round results to odd, for a narrower format, and not to nearest
   */
  private static Outcome pass(long rows, int n, long results, boolean toOdd) {
    Outcome outcome = Outcome.SETTLED;
    for (int column = 0; column < ROW_BYTES; column += BYTES) {
      long at = inBounds(rows + column);
      long last = at + (n - 1L) * ROW_BYTES;
      DoubleVector sum = DoubleVector.fromMemorySegment(DOUBLES, ALL, at, ORDER);
      DoubleVector excess = DoubleVector.zero(DOUBLES);
      DoubleVector lost = excess;
      for (; at != last; at += ROW_BYTES) {
        DoubleVector term =
            DoubleVector.fromMemorySegment(DOUBLES, ALL, inBounds(at) + ROW_BYTES, ORDER);
        DoubleVector nextSum = sum.add(term);
        DoubleVector part = nextSum.sub(sum);
        DoubleVector error = nextSum.sub(part).sub(sum).add(part.sub(term));
        error.neg().intoMemorySegment(ALL, inBounds(at), ORDER);
        DoubleVector nextExcess = excess.add(error);
        part = nextExcess.sub(excess);
        lost = lost.add(nextExcess.sub(part).sub(excess).add(part.sub(error)).abs());
        sum = nextSum;
        excess = nextExcess;
      }
      sum.intoMemorySegment(ALL, last, ORDER);

      // The total is within `bound` of nearest + rest. Doubling covers the roundings in `lost`.
      DoubleVector nearest = sum.sub(excess);
      DoubleVector part = nearest.sub(sum);
      DoubleVector rest = sum.sub(nearest.sub(part)).sub(part.add(excess));
      DoubleVector bound = lost.add(lost);
      DoubleVector reach = rest.abs().mul(MARGIN).add(bound);
      if (!reach.compare(LT, Double.POSITIVE_INFINITY).allTrue()) {
        return Outcome.NOT_FINITE;
      }
      VectorMask<Double> exact = lost.compare(EQ, 0.0);
      boolean settled;
      if (toOdd) {
        settled = exact.or(bound.compare(LT, rest.abs())).allTrue();
        LongVector bits = nearest.reinterpretAsLongs();
        LongVector outward = bits.lanewise(XOR, rest.reinterpretAsLongs()).lanewise(LSHR, 63);
        DoubleVector odd = bits.sub(outward).or(1).reinterpretAsDoubles();
        odd.blend(nearest, rest.compare(EQ, 0.0))
            .intoMemorySegment(ALL, inBounds(results + column), ORDER);
      } else {
        settled = exact.or(nearest.sub(reach).compare(EQ, nearest.add(reach))).allTrue();
        nearest.intoMemorySegment(ALL, inBounds(results + column), ORDER);
      }
      outcome = settled ? outcome : Outcome.UNSURE;
    }
    return outcome;
  }
}
