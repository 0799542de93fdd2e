package dev.tutti.arithmetic;

/** Short loops over arrays, which are tolerable when interpreted and quick to compile. */
final class ScalarStrips implements StripKernel {
  static final ScalarStrips INSTANCE = new ScalarStrips();

  private ScalarStrips() {}

  @Override
  public double twoSum(double[] sums, double[] terms, int count) {
    long largest = 0;
    for (int i = 0; i < count; i++) {
      double sum = sums[i] + terms[i];
      double lost = loss(sums[i], terms[i], sum);
      sums[i] = sum;
      terms[i] = lost;
      largest = Math.max(largest, Double.doubleToRawLongBits(lost) & Long.MAX_VALUE);
    }
    return Double.longBitsToDouble(largest);
  }

  @Override
  public void encode(double[] heads, double[] rests, long offset, int[] codes, int count) {
    for (int i = 0; i < count; i++) {
      codes[i] = Tails.encode(heads[i], rests[i], offset);
    }
  }

  @Override
  public void decode(double[] heads, int[] codes, long offset, double[] rests, int count) {
    for (int i = 0; i < count; i++) {
      rests[i] = Tails.decode(heads[i], codes[i], offset);
    }
  }

  /** {@link Rounding#error}, arranged so that two addends of -0 give -0. */
  static double loss(double a, double b, double sum) {
    double partOfB = sum - a;
    return (b - partOfB) - ((sum - partOfB) - a);
  }
}
