package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.PartialBlock.NUMBERS;

/** Reads the operands of one call, plain vectors and partial sums, a block at a time. */
final class Summands {
  private final Staging staging;
  private final int[] codes = new int[NUMBERS];
  private final double[] heads = new double[NUMBERS];

  /** Where each partial sum's current block starts. */
  private long[] starts = {};

  /** The current block of each plain vector, and the heads of each partial sum. */
  private long[] vectors = {};

  /** Where each operand's next block starts. */
  private long[] ends = {};

  private final PartialBlock block = new PartialBlock();
  private Format format = Format.DOUBLE;
  private int raw;
  private int n;
  private int count;

  Summands(Staging staging) {
    this.staging = staging;
  }

  void open(Format format, long[] operands, int raw, int n) {
    this.format = format;
    this.raw = raw;
    this.n = n;
    if (ends.length < n) {
      starts = new long[n];
      vectors = new long[n];
      ends = new long[n];
    }
    System.arraycopy(operands, 0, ends, 0, n);
  }

  /** Adds the next block of every operand to an empty cascade, and settles it. */
  void addNextBlock(Cascade sums) {
    count = sums.count();
    for (int i = 0; i < raw; i++) {
      vectors[i] = ends[i];
      ends[i] += (long) count * format.width;
    }
    for (int i = raw; i < n; i++) {
      starts[i] = ends[i];
      block.read(format, starts[i], count);
      vectors[i] = block.heads();
      ends[i] = block.end();
    }
    if (!sums.tryToAdd(format, vectors, n)) {
      for (int i = 0; i < n; i++) {
        staging.load(format, vectors[i], sums.terms(), count);
        sums.addTerms(0);
      }
    }
    for (int i = raw; i < n; i++) {
      block.read(format, starts[i], count);
      addTails(sums);
      addExceptions(sums);
    }
    // One two-sum leaves nothing to settle.
    if (n != 2 || raw != 2) {
      sums.settle();
    }
  }

  /**
   * Sums one number of the current block again, for when the cascade could not.
   *
   * @return the sum if a term is not finite, and otherwise 0, with the sum left in {@code total}
   */
  double sumAgain(int index, Superaccumulator total) {
    total.clear();
    double special = 0;
    for (int i = 0; i < raw; i++) {
      special += add(format.load(vectors[i] + (long) index * format.width), 1, total);
    }
    for (int i = raw; i < n; i++) {
      block.read(format, starts[i], count);
      double head = format.load(block.heads() + (long) index * format.width);
      special += add(head, 1, total) + add(tail(head, index), 1, total);
      for (int e = block.firstException(index);
          e < block.exceptionCount() && block.index(e) == index;
          e++) {
        special += add(block.term(e), block.factor(e), total);
      }
    }
    return Double.isNaN(special) ? Double.NaN : special;
  }

  private void addTails(Cascade sums) {
    int width = block.tailWidth();
    if (width == Double.BYTES) {
      staging.load(Format.DOUBLE, block.tails(), sums.terms(), count);
      sums.addTerms(1);
    } else if (width != 0) {
      staging.load(format, block.heads(), heads, count);
      staging.loadCodes(sums.kernel(), width, block.tails(), codes, count);
      sums.kernel().decode(heads, codes, Tails.offset(format), sums.terms(), 0, count);
      sums.addTerms(1);
    }
  }

  private void addExceptions(Cascade sums) {
    int previous = -1;
    int level = 0;
    for (int e = 0; e < block.exceptionCount(); e++) {
      int index = block.index(e);
      // A number's exceptions come largest first, so each starts a level further down.
      level = index == previous ? level + 1 : 1;
      previous = index;
      if (index < count) {
        // The product is exact, or else infinite, which makes the number hard.
        sums.add(index, block.term(e) * block.factor(e), level);
      }
    }
  }

  private double tail(double head, int index) {
    int width = block.tailWidth();
    long address = block.tails() + (long) index * width;
    if (width == 0) {
      return -0.0;
    }
    if (width == Double.BYTES) {
      return Format.DOUBLE.load(address);
    }
    staging.loadCodes(ScalarStrips.INSTANCE, width, address, codes, 1);
    return Tails.decode(head, codes[0], Tails.offset(format));
  }

  /** Returns a term that is not finite, and adds any other. */
  private static double add(double term, double factor, Superaccumulator total) {
    if (!Double.isFinite(term)) {
      return term;
    }
    total.addProduct(term, factor);
    return 0;
  }
}
