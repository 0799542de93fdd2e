package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.PartialBlock.NUMBERS;

import java.util.Arrays;

/**
 * The exact sums of a block of numbers, as levels of strips. A term is added to one level, what
 * that addition lost to the next, and so on until nothing is lost. So each number is the exact sum
 * of its column. Ordinary doubles need two levels, narrower formats one, and wide data one more for
 * about every 50 bits of its range.
 *
 * <p>A number is <i>hard</i> if it meets an overflow or a term that is not finite, or runs out of
 * levels. Its column then means nothing, and the caller must work it out in another way.
 */
final class Cascade {
  /** Doubles span 2098 bits, so this many of 53 bits can hold any sum that is in their range. */
  static final int MAX_LEVELS = 40;

  /** More sweeps than this hardly shorten the encoding of wide data. */
  private static final int MAX_SWEEPS = 3;

  private static final double[] UNUSED = {};

  private final double[][] levels = new double[MAX_LEVELS][];
  private final boolean[] hard = new boolean[NUMBERS];
  private double[] terms = new double[NUMBERS];
  private StripKernel kernel = ScalarStrips.INSTANCE;
  private int count;
  private int depth;
  private boolean anyHard;

  /** Whether the top level has been through an addition, which shows up what is not finite. */
  private boolean checked;

  Cascade() {
    Arrays.fill(levels, UNUSED);
    levels[0] = new double[NUMBERS];
    levels[1] = new double[NUMBERS];
  }

  /** Starts on the next block. The first terms must then go to level 0. */
  void clear(StripKernel kernel, int count) {
    this.kernel = kernel;
    this.count = count;
    depth = 0;
    checked = false;
    if (anyHard) {
      Arrays.fill(hard, false);
      anyHard = false;
    }
  }

  StripKernel kernel() {
    return kernel;
  }

  int count() {
    return count;
  }

  int depth() {
    return depth;
  }

  /** The strip of a level. One below the last is made, with nothing in it. */
  double[] level(int level) {
    if (level == depth) {
      Arrays.fill(terms, 0, count, -0.0);
      deepen();
    }
    return levels[level];
  }

  boolean anyHard() {
    return anyHard;
  }

  boolean isHard(int index) {
    return hard[index];
  }

  /** The strip to fill for {@link #addTerms}. It is another one after any other call. */
  double[] terms() {
    return terms;
  }

  /**
   * Adds plain vectors to an empty cascade if the kernel has a short cut, and says whether it had.
   */
  boolean tryToAdd(Format format, long[] vectors, int n) {
    depth = n < 2 ? 0 : kernel.sum(format, vectors, n, levels[0], levels[1], count);
    checked = depth > 0;
    return checked;
  }

  /** Adds {@link #terms} from a level down. Any level is exact, and the right one is quickest. */
  void addTerms(int from) {
    checked |= from == 0 && depth > 0;
    for (int level = from; level < depth; level++) {
      if (!twoSum(levels[level], terms)) {
        return;
      }
    }
    if (depth < MAX_LEVELS) {
      deepen();
      return;
    }
    for (int i = 0; i < count; i++) {
      if (terms[i] != 0) {
        giveUp(i);
      }
    }
  }

  /** Adds one term to one number, from a level below the top one down. */
  void add(int index, double term, int from) {
    double lost = term;
    for (int level = Math.min(from, depth); lost != 0; level++) {
      if (level == MAX_LEVELS || !Double.isFinite(lost)) {
        giveUp(index);
        return;
      }
      double[] sums = level(level);
      double before = sums[index];
      sums[index] = before + lost;
      lost = ScalarStrips.loss(before, lost, sums[index]);
    }
  }

  /**
   * Moves each number's weight up its column, and drops levels that this empties. After it, level 0
   * is the sum of levels 0 and 1, rounded to nearest, and all is finite.
   */
  void settle() {
    if (!checked) {
      level(1);
    }
    for (int sweeps = Math.min(depth - 1, MAX_SWEEPS); sweeps > 0; sweeps--) {
      for (int level = depth - 1; level > 0; level--) {
        if (!twoSum(levels[level - 1], levels[level]) && level == depth - 1) {
          depth--;
        }
      }
    }
    checked = true;
  }

  /** Empties a number's column. */
  void erase(int index) {
    for (int level = 0; level < depth; level++) {
      levels[level][index] = -0.0;
    }
  }

  /** Returns whether anything was lost. */
  private boolean twoSum(double[] sums, double[] addends) {
    long bits = kernel.twoSum(sums, addends, 0, count);
    // Finite losses may fill the exponent between them too, which only costs a look.
    return Double.isFinite(Double.longBitsToDouble(bits))
        ? bits != 0
        : giveUpWhereNotFinite(addends);
  }

  /** Returns whether any other number lost anything. */
  private boolean giveUpWhereNotFinite(double[] losses) {
    boolean lost = false;
    for (int i = 0; i < count; i++) {
      if (!Double.isFinite(losses[i])) {
        giveUp(i);
        losses[i] = -0.0;
      }
      lost |= losses[i] != 0;
    }
    return lost;
  }

  private void giveUp(int index) {
    hard[index] = true;
    anyHard = true;
    erase(index);
  }

  /** Makes the terms the last level. */
  private void deepen() {
    double[] spare = levels[depth];
    levels[depth++] = terms;
    terms = spare.length == 0 ? new double[NUMBERS] : spare;
  }
}
