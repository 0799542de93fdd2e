package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Lanes.BYTES;
import static dev.tutti.arithmetic.Lanes.DOUBLES;
import static dev.tutti.arithmetic.Lanes.LONGS;
import static dev.tutti.arithmetic.Lanes.ORDER;
import static dev.tutti.arithmetic.Lanes.inBounds;
import static dev.tutti.memory.Raw.ALL;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.XOR;

import dev.tutti.memory.Raw;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;

/**
 * Exact sums of doubles in 7 operations a term, where two-sums take 11, for as long as the terms
 * lie within about ten decades of one scale.
 *
 * <p>Each sum starts from an anchor, 1.5 times a power of two that is larger than any partial sum.
 * The running sum is then always the larger addend, so one subtraction shows how much of a term it
 * took. The rest goes to a second sum with a smaller anchor. The anchors are a guess from the first
 * terms, and two checks prove each result: the first sum never left its anchor's binade, and the
 * second took all that it was given.
 */
final class SharedScale {
  /** With fewer operands, taking the anchors off again costs what they save. */
  private static final int MIN_OPERANDS = 4;

  /** Two vectors a step, since one alone would wait for each addition. */
  static final int STEP = 2 * BYTES;

  /** Only a run of this many steps pays for a guess. */
  private static final int MIN_RUN = 8 * STEP;

  /** About how many terms a guess looks at. */
  private static final int GUESS_TERMS = 64;

  /** Room for terms that are larger than any that the guess saw. */
  private static final int HEADROOM_BITS = 4;

  private static final int FRACTION_BITS = Double.PRECISION - 1;

  private SharedScale() {}

  /** Sums whole steps from the start of the range, and returns where it had to stop. */
  static long reduce(long[] operands, int n, long target, long from, long to) {
    int carryBits = Integer.SIZE - Integer.numberOfLeadingZeros(n - 1);
    long end = to - (to - from) % STEP;
    long at = from;
    while (n >= MIN_OPERANDS && end - at >= MIN_RUN) {
      int upper = Math.getExponent(largest(operands, n, at)) + 2 + carryBits + HEADROOM_BITS;
      if (upper > Double.MAX_EXPONENT) {
        break;
      }
      // A rest is at most half of the first sum's last place, so all n stay in the second's binade.
      int lower = Math.max(upper - FRACTION_BITS + carryBits + 1, Double.MIN_EXPONENT);
      long start = at;
      at = run(operands, n, target, at, end, Math.scalb(1.5, upper), Math.scalb(1.5, lower));
      if (at - start < MIN_RUN) {
        break;
      }
    }
    return at;
  }

  private static long run(
      long[] operands, int n, long target, long from, long to, double upper, double lower) {
    DoubleVector highAnchor = DoubleVector.broadcast(DOUBLES, upper);
    DoubleVector lowAnchor = DoubleVector.broadcast(DOUBLES, lower);
    LongVector anchorBits = highAnchor.reinterpretAsLongs();
    for (long at = from; at != to; at += STEP) {
      DoubleVector highA = highAnchor;
      DoubleVector highB = highAnchor;
      DoubleVector lowA = lowAnchor;
      DoubleVector lowB = lowAnchor;
      LongVector moved = LongVector.zero(LONGS);
      LongVector lost = moved;
      for (int i = 0; i < n; i++) {
        long address = inBounds(operands[i] + at);
        DoubleVector term = DoubleVector.fromMemorySegment(DOUBLES, ALL, address, ORDER);
        DoubleVector high = highA.add(term);
        DoubleVector rest = term.sub(high.sub(highA));
        DoubleVector low = lowA.add(rest);
        moved = moved.or(high.reinterpretAsLongs().lanewise(XOR, anchorBits));
        lost = lost.or(low.sub(lowA).reinterpretAsLongs().lanewise(XOR, rest.reinterpretAsLongs()));
        highA = high;
        lowA = low;

        term = DoubleVector.fromMemorySegment(DOUBLES, ALL, address + BYTES, ORDER);
        high = highB.add(term);
        rest = term.sub(high.sub(highB));
        low = lowB.add(rest);
        moved = moved.or(high.reinterpretAsLongs().lanewise(XOR, anchorBits));
        lost = lost.or(low.sub(lowB).reinterpretAsLongs().lanewise(XOR, rest.reinterpretAsLongs()));
        highB = high;
        lowB = low;
      }
      moved = moved.and(-1L << FRACTION_BITS);
      if (moved.or(lost).compare(NE, 0).anyTrue()) {
        // A term of -0 sets just the sign of `lost`, and matters only if all of an element's are.
        if (moved.or(lost.and(Long.MAX_VALUE)).compare(NE, 0).anyTrue()
            || sumsToNegativeZero(operands, n, at)) {
          return at;
        }
      }
      long address = inBounds(target + at);
      highA.sub(highAnchor).add(lowA.sub(lowAnchor)).intoMemorySegment(ALL, address, ORDER);
      highB.sub(highAnchor).add(lowB.sub(lowAnchor)).intoMemorySegment(ALL, address + BYTES, ORDER);
    }
    return to;
  }

  private static boolean sumsToNegativeZero(long[] operands, int n, long from) {
    for (long at = from; at != from + STEP; at += BYTES) {
      LongVector others = LongVector.zero(LONGS);
      for (int i = 0; i < n; i++) {
        LongVector bits =
            LongVector.fromMemorySegment(LONGS, ALL, inBounds(operands[i] + at), ORDER);
        others = others.or(bits.lanewise(XOR, Double.doubleToRawLongBits(-0.0)));
      }
      if (others.compare(EQ, 0).anyTrue()) {
        return true;
      }
    }
    return false;
  }

  /** The largest magnitude among the first few terms of each operand, or NaN if there is one. */
  private static double largest(long[] operands, int n, long at) {
    long bytes = Math.clamp(GUESS_TERMS / n, 2, STEP / Double.BYTES) * (long) Double.BYTES;
    long largest = 0;
    for (int i = 0; i < n; i++) {
      for (long term = 0; term < bytes; term += Double.BYTES) {
        largest = Math.max(largest, Raw.getLong(operands[i] + at + term) & Long.MAX_VALUE);
      }
    }
    return Double.longBitsToDouble(largest);
  }
}
