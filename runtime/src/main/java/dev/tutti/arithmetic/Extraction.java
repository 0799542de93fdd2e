package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Lanes.DOUBLES;
import static dev.tutti.arithmetic.Lanes.LONGS;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.AND;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.NE;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;

/**
 * Feeds long arrays to a {@link Superaccumulator}, a block at a time. Adding and subtracting a
 * large power of two cuts the leading 40 bits or so off a block's terms, and those parts add up
 * with no rounding, in any order (Rump, Ogita and Oishi, 2008). Ordinary data is gone after two
 * cuts, so the accumulator sees two terms in place of a thousand.
 */
final class Extraction {
  private static final int LANES = DOUBLES.length();

  /** A block has 2^10 terms, so that products and their errors stay in a first-level cache. */
  private static final int BLOCK_BITS = 10;

  private static final int BLOCK = 1 << BLOCK_BITS;

  /** Beyond this many cuts it is faster to add what is left term by term. */
  private static final int MAX_CUTS = 12;

  /** The power of two for a larger term could overflow. */
  private static final double LARGEST_TERM = 0x1p1000;

  /** The rounding error of a smaller product could underflow. */
  private static final double SMALLEST_PRODUCT = 0x1p-960;

  /** Veltkamp's factor, which splits a double into two halves of 26 bits. */
  private static final double SPLITTER = 0x1p27 + 1;

  private static final ThreadLocal<Extraction> OF_THREAD = new ThreadLocal<>();

  private final double[] remainders = new double[BLOCK];
  private final double[] errors = new double[BLOCK];

  static Extraction ofThisThread() {
    Extraction own = OF_THREAD.get();
    if (own == null) {
      Rounding.requireSubnormals();
      own = new Extraction();
      OF_THREAD.set(own);
    }
    return own;
  }

  void sum(double[] terms, int from, int to, Superaccumulator total) {
    int at = from;
    while (to - at >= LANES) {
      int count = DOUBLES.loopBound(Math.min(BLOCK, to - at));
      addBlock(terms, at, count, largest(terms, at, count), total);
      at += count;
    }
    ScalarProvider.INSTANCE.sum(terms, at, to, total);
  }

  void dot(double[] a, double[] b, int from, int to, Superaccumulator total) {
    int at = from;
    while (to - at >= LANES) {
      int count = DOUBLES.loopBound(Math.min(BLOCK, to - at));
      double largest = multiply(a, b, at, count) ? largest(remainders, 0, count) : Double.NaN;
      double largestError = largest(errors, 0, count);
      if (Double.isFinite(largest) && Double.isFinite(largestError)) {
        addBlock(remainders, 0, count, largest, total);
        // Errors that are all zero are no terms, and must not change the sign of a zero total.
        if (largestError != 0) {
          addBlock(errors, 0, count, largestError, total);
        }
      } else {
        ScalarProvider.INSTANCE.dot(a, b, at, at + count, total);
      }
      at += count;
    }
    ScalarProvider.INSTANCE.dot(a, b, at, to, total);
  }

  private void addBlock(
      double[] terms, int from, int count, double largest, Superaccumulator total) {
    if (largest == 0) {
      total.add(allNegative(terms, from, count) ? -0.0 : 0.0);
    } else if (largest < LARGEST_TERM) {
      double left = cut(terms, from, count, largest, total);
      for (int cuts = 1; left != 0 && cuts < MAX_CUTS; cuts++) {
        left = cut(remainders, 0, count, left, total);
      }
      if (left != 0) {
        ScalarProvider.INSTANCE.sum(remainders, 0, count, total);
      }
    } else {
      ScalarProvider.INSTANCE.sum(terms, from, from + count, total);
    }
  }

  /** Adds the terms' leading parts to the total, keeps the remainders, and returns the largest. */
  private double cut(double[] terms, int from, int count, double largest, Superaccumulator total) {
    double power = Math.scalb(1.0, Math.getExponent(largest) + 2 + BLOCK_BITS);
    DoubleVector sum = DoubleVector.zero(DOUBLES);
    LongVector left = LongVector.zero(LONGS);
    for (int i = 0; i < count; i += LANES) {
      DoubleVector term = DoubleVector.fromArray(DOUBLES, terms, from + i);
      DoubleVector leading = term.add(power).sub(power);
      DoubleVector remainder = term.sub(leading);
      remainder.intoArray(remainders, i);
      sum = sum.add(leading);
      left = left.max(remainder.abs().reinterpretAsLongs());
    }
    double largestLeft = left.reinterpretAsDoubles().reduceLanes(MAX);
    total.add(sum.reduceLanes(ADD));
    return largestLeft;
  }

  /**
   * Writes each product as a double and its error, by Dekker's method, since a fused multiply-add
   * is a thousand times slower on a processor that lacks it. An overflow shows in what is written.
   *
   * @return false if an error may have underflowed
   */
  private boolean multiply(double[] a, double[] b, int from, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x = DoubleVector.fromArray(DOUBLES, a, from + i);
      DoubleVector y = DoubleVector.fromArray(DOUBLES, b, from + i);
      DoubleVector product = x.mul(y);
      if (product
          .abs()
          .compare(LT, SMALLEST_PRODUCT)
          .and(x.compare(NE, 0.0))
          .and(y.compare(NE, 0.0))
          .anyTrue()) {
        return false;
      }
      DoubleVector xScaled = x.mul(SPLITTER);
      DoubleVector xHigh = xScaled.sub(xScaled.sub(x));
      DoubleVector xLow = x.sub(xHigh);
      DoubleVector yScaled = y.mul(SPLITTER);
      DoubleVector yHigh = yScaled.sub(yScaled.sub(y));
      DoubleVector yLow = y.sub(yHigh);
      product.intoArray(remainders, i);
      xHigh
          .mul(yHigh)
          .sub(product)
          .add(xHigh.mul(yLow))
          .add(xLow.mul(yHigh))
          .add(xLow.mul(yLow))
          .intoArray(errors, i);
    }
    return true;
  }

  /** The largest magnitude, or NaN if there is one. Bits order as magnitudes do, and faster. */
  private static double largest(double[] terms, int from, int count) {
    LongVector largest = LongVector.zero(LONGS);
    for (int i = 0; i < count; i += LANES) {
      largest =
          largest.max(
              DoubleVector.fromArray(DOUBLES, terms, from + i)
                  .reinterpretAsLongs()
                  .and(Long.MAX_VALUE));
    }
    return largest.reinterpretAsDoubles().reduceLanes(MAX);
  }

  private static boolean allNegative(double[] terms, int from, int count) {
    LongVector signs = LongVector.broadcast(LONGS, -1);
    for (int i = 0; i < count; i += LANES) {
      signs = signs.and(DoubleVector.fromArray(DOUBLES, terms, from + i).reinterpretAsLongs());
    }
    return signs.reduceLanes(AND) < 0;
  }
}
