package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.PartialBlock.NUMBERS;

/** One thread's means to add up operands a block at a time, and to encode or round each block. */
final class PartialAdder {
  private static final ThreadLocal<PartialAdder> OF_THREAD = new ThreadLocal<>();

  private final Staging staging = new Staging();
  private final Cascade sums = new Cascade();
  private final Summands summands = new Summands(staging);
  private final Superaccumulator total = new Superaccumulator();
  private final PartialWriter writer = new PartialWriter(sums, summands, staging, total);
  private Format format = Format.DOUBLE;
  private StripKernel kernel = ScalarStrips.INSTANCE;

  private PartialAdder() {}

  /** This thread's adder, ready for one {@link #encode} or {@link #round} of these operands. */
  static PartialAdder open(Format format, StripKernel kernel, long[] operands, int raw, int n) {
    PartialAdder own = OF_THREAD.get();
    if (own == null) {
      own = new PartialAdder();
      OF_THREAD.set(own);
    }
    own.format = format;
    own.kernel = kernel;
    own.summands.open(format, operands, raw, n);
    return own;
  }

  /** See {@link PartialSums#add}. */
  long encode(long numbers, long target, long capacity) {
    long length = 0;
    for (long left = numbers; left > 0; left -= NUMBERS) {
      sums.clear(kernel, PartialBlock.count(left));
      summands.addNextBlock(sums);
      length += writer.write(format, target + length, capacity - length);
    }
    return length;
  }

  /** See {@link PartialSums#round}. A block is stored only when all of it has been read. */
  void round(long numbers, long target) {
    for (long done = 0; done < numbers; done += NUMBERS) {
      sums.clear(kernel, PartialBlock.count(numbers - done));
      summands.addNextBlock(sums);
      if (sums.depth() > (format == Format.DOUBLE ? 2 : 1)) {
        roundColumns();
      }
      if (sums.anyHard()) {
        roundHardNumbers();
      }
      staging.store(format, sums.level(0), target + done * format.width, sums.count());
    }
  }

  /** The tiers of {@link ExactKernel}, for when the top level alone does not decide the result. */
  private void roundColumns() {
    double[] top = sums.level(0);
    double[] rests = sums.level(1);
    for (int i = 0; i < sums.count(); i++) {
      double below = 0;
      for (int level = 2; level < sums.depth(); level++) {
        below += Math.abs(sums.level(level)[i]);
      }
      if (below == 0) {
        top[i] = format == Format.DOUBLE ? top[i] : Rounding.toOdd(top[i], rests[i]);
        continue;
      }
      // Doubling covers what the additions to `below` rounded away.
      double low = format.roundSum(top[i], Math.nextDown(rests[i] - 2 * below));
      double high = format.roundSum(top[i], Math.nextUp(rests[i] + 2 * below));
      top[i] = low == high && low != 0 ? low : roundAgain(i);
    }
  }

  private void roundHardNumbers() {
    for (int i = 0; i < sums.count(); i++) {
      if (sums.isHard(i)) {
        sums.level(0)[i] = roundAgain(i);
      }
    }
  }

  private double roundAgain(int index) {
    double special = summands.sumAgain(index, total);
    if (special != 0) {
      return special;
    }
    return format == Format.DOUBLE ? total.roundToNearest() : total.roundToOdd();
  }
}
