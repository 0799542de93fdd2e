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

  /** After a block that needed a second pass, this many more are expected to. */
  private static final int CANCELLING_BLOCKS = 16;

  private static final ThreadLocal<Distillation> OF_THREAD = new ThreadLocal<>();

  /** A row of results, then one for each operand. Unlike an array, it can be aligned. */
  private MemorySegment memory = MemorySegment.NULL;

  /** For how many more blocks to expect cancellation. It changes only the speed. */
  private int cancelling;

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
    if (cancelling > 0) {
      cancelling--;
      passWithoutBound(rows, n);
    }
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      Outcome outcome = pass(rows, n, results, format != Format.DOUBLE);
      if (outcome == Outcome.SETTLED) {
        Rows.store(format, results, target + at);
        return true;
      }
      if (outcome == Outcome.NOT_FINITE) {
        break;
      }
      cancelling = CANCELLING_BLOCKS;
    }
    return false;
  }

  /**
   * Half the work of a pass, for one that would settle nothing. Columns go side by side, so that no
   * addition waits for another.
   */
  private static void passWithoutBound(long rows, int n) {
    long end = rows + (n - 1L) * ROW_BYTES;
    for (long next = rows; next != end; next += BYTES) {
      long at = inBounds(next);
      DoubleVector sum = DoubleVector.fromMemorySegment(DOUBLES, ALL, at, ORDER);
      DoubleVector term = DoubleVector.fromMemorySegment(DOUBLES, ALL, at + ROW_BYTES, ORDER);
      DoubleVector nextSum = sum.add(term);
      DoubleVector part = nextSum.sub(sum);
      term.sub(part).sub(nextSum.sub(part).sub(sum)).intoMemorySegment(ALL, at, ORDER);
      nextSum.intoMemorySegment(ALL, at + ROW_BYTES, ORDER);
    }
  }

  private enum Outcome {
    SETTLED,
    UNSURE,
    NOT_FINITE
  }

  /**
   * Two-sums are arranged so that terms of -0 give errors of -0, which keeps the sign of their
   * total.
   *
   * @param toOdd whether to round results to odd, for a narrower format, and not to nearest
   */
  private static Outcome pass(long rows, int n, long results, boolean toOdd) {
    Outcome outcome = Outcome.SETTLED;
    for (int column = 0; column < ROW_BYTES; column += BYTES) {
      long at = inBounds(rows + column);
      long last = at + (n - 1L) * ROW_BYTES;
      DoubleVector sum = DoubleVector.fromMemorySegment(DOUBLES, ALL, at, ORDER);
      DoubleVector correction = DoubleVector.broadcast(DOUBLES, -0.0);
      DoubleVector lost = DoubleVector.zero(DOUBLES);
      for (; at != last; at += ROW_BYTES) {
        DoubleVector term =
            DoubleVector.fromMemorySegment(DOUBLES, ALL, inBounds(at) + ROW_BYTES, ORDER);
        DoubleVector nextSum = sum.add(term);
        DoubleVector part = nextSum.sub(sum);
        DoubleVector error = term.sub(part).sub(nextSum.sub(part).sub(sum));
        error.intoMemorySegment(ALL, inBounds(at), ORDER);
        DoubleVector nextCorrection = correction.add(error);
        part = nextCorrection.sub(correction);
        lost = lost.add(nextCorrection.sub(part).sub(correction).add(part.sub(error)).abs());
        sum = nextSum;
        correction = nextCorrection;
      }
      sum.intoMemorySegment(ALL, last, ORDER);

      // The total is within `bound` of nearest + rest. Doubling covers the roundings in `lost`.
      DoubleVector nearest = sum.add(correction);
      DoubleVector part = nearest.sub(sum);
      DoubleVector rest = correction.sub(part).sub(nearest.sub(part).sub(sum));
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
