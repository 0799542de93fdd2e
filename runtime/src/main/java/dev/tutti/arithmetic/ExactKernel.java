package dev.tutti.arithmetic;

/**
 * The true sum rounded once, an element at a time, in three tiers.
 *
 * <ol>
 *   <li>Keep a sum and the sum of its rounding errors. If the second lost nothing, the two hold the
 *       true total, and one addition rounds it. This must come first, since exact ties are common
 *       and no error bound can settle one.
 *   <li>Otherwise the total lies in a narrow interval. If both ends round alike, so does the total.
 *   <li>Otherwise add the element's operands again, in a {@link Superaccumulator}.
 * </ol>
 */
record ExactKernel(Format format) implements Kernel {
  private static final ThreadLocal<Superaccumulator> ACCUMULATOR = new ThreadLocal<>();

  @Override
  public void reduce(long[] operands, int n, long target, long from, long to) {
    if (n == 2) {
      TwoTerms.add(format, operands[0], operands[1], target, from, to);
      return;
    }
    for (long at = from; at < to; at += format.width) {
      format.store(target + at, sum(operands, n, at));
    }
  }

  private double sum(long[] operands, int n, long at) {
    double sum = format.load(operands[0] + at);
    double correction = 0;
    double lost = 0;
    for (int i = 1; i < n; i++) {
      double term = format.load(operands[i] + at);
      double nextSum = sum + term;
      double error = Rounding.error(sum, term, nextSum);
      double nextCorrection = correction + error;
      lost += Math.abs(Rounding.error(correction, error, nextCorrection));
      sum = nextSum;
      correction = nextCorrection;
    }
    if (lost == 0) {
      // Adding a zero correction would turn -0 into +0.
      return correction == 0 ? sum : format.roundSum(sum, correction);
    }
    if (Double.isNaN(lost)) {
      return sumBeyondRange(operands, n, at);
    }
    // Doubling covers what the additions to `lost` rounded away.
    double low = format.roundSum(sum, Math.nextDown(correction - 2 * lost));
    double high = format.roundSum(sum, Math.nextUp(correction + 2 * lost));
    return low == high && low != 0 ? low : accumulate(operands, n, at);
  }

  /** A term is not finite, which makes the finite ones irrelevant, or a partial sum overflowed. */
  private double sumBeyondRange(long[] operands, int n, long at) {
    double special = 0;
    for (int i = 0; i < n; i++) {
      double term = format.load(operands[i] + at);
      special += Double.isFinite(term) ? 0 : term;
    }
    return special == 0 ? accumulate(operands, n, at) : special;
  }

  private double accumulate(long[] operands, int n, long at) {
    Superaccumulator total = ACCUMULATOR.get();
    if (total == null) {
      total = new Superaccumulator();
      ACCUMULATOR.set(total);
    }
    total.clear();
    for (int i = 0; i < n; i++) {
      total.add(format.load(operands[i] + at));
    }
    return format == Format.DOUBLE ? total.roundToNearest() : total.roundToOdd();
  }
}
