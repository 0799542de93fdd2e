package dev.tutti.arithmetic;

/**
 * The twin of {@link VectorStrips}. Its loops are short and work on arrays, so they are tolerable
 * when interpreted and quick to compile.
 */
final class ScalarStrips implements StripKernel {
  static final ScalarStrips INSTANCE = new ScalarStrips();

  private ScalarStrips() {}

  @Override
  public int sum(Format format, long[] vectors, int n, double[] sums, double[] rests, int count) {
    return 0;
  }

  /** The JIT vectorises the first loop only if it is kept apart from the second. */
  @Override
  public long twoSum(double[] sums, double[] terms, int from, int to) {
    for (int i = from; i < to; i++) {
      double before = sums[i];
      double term = terms[i];
      double sum = before + term;
      sums[i] = sum;
      terms[i] = loss(before, term, sum);
    }
    long bits = 0;
    for (int i = from; i < to; i++) {
      bits |= Double.doubleToRawLongBits(terms[i]);
    }
    return bits & Long.MAX_VALUE;
  }

  @Override
  public void encode(double[] heads, double[] rests, long offset, int[] codes, int from, int to) {
    for (int i = from; i < to; i++) {
      codes[i] = Tails.encode(heads[i], rests[i], offset);
    }
  }

  @Override
  public void decode(double[] heads, int[] codes, long offset, double[] rests, int from, int to) {
    for (int i = from; i < to; i++) {
      rests[i] = Tails.decode(heads[i], codes[i], offset);
    }
  }

  @Override
  public void shorten(int[] codes, short[] tails, int from, int to) {
    for (int i = from; i < to; i++) {
      tails[i] = (short) (codes[i] >> Short.SIZE);
    }
  }

  @Override
  public void lengthen(short[] tails, int[] codes, int from, int to) {
    for (int i = from; i < to; i++) {
      codes[i] = tails[i] << Short.SIZE;
    }
  }

  @Override
  public int count(int[] codes, int bits, int from, int to) {
    int found = 0;
    for (int i = from; i < to; i++) {
      int set = codes[i] & bits;
      found += (set | -set) >>> (Integer.SIZE - 1);
    }
    return found;
  }

  /** {@link Rounding#error}, arranged so that two addends of -0 give -0. */
  static double loss(double a, double b, double sum) {
    double partOfB = sum - a;
    return (b - partOfB) - ((sum - partOfB) - a);
  }
}
