package dev.tutti.arithmetic;

import dev.tutti.memory.Raw;

/** The twin of {@link VectorProvider} that works an element at a time. */
final class ScalarProvider implements Provider {
  static final ScalarProvider INSTANCE = new ScalarProvider();

  private ScalarProvider() {}

  static ScalarProvider withWarning(String why) {
    System.err.println("tutti: reductions use slower scalar code; " + why);
    return INSTANCE;
  }

  @Override
  public Kernel kernel(Element element, Operator operator, Kernel scalar) {
    return scalar;
  }

  @Override
  public void add(double[] array, int from, long address, double[] target, int to, int count) {
    for (int i = 0; i < count; i++) {
      double sum =
          array[from + i] + Double.longBitsToDouble(Raw.getLong(address + (long) i * Double.BYTES));
      target[to + i] = Double.isNaN(sum) ? Double.NaN : sum;
    }
  }

  @Override
  public void add(float[] array, int from, long address, float[] target, int to, int count) {
    for (int i = 0; i < count; i++) {
      float sum =
          array[from + i] + Float.intBitsToFloat(Raw.getInt(address + (long) i * Float.BYTES));
      target[to + i] = Float.isNaN(sum) ? Float.NaN : sum;
    }
  }

  @Override
  public void sum(double[] terms, int from, int to, Superaccumulator total) {
    for (int i = from; i < to; i++) {
      total.add(terms[i]);
    }
  }

  @Override
  public void dot(double[] a, double[] b, int from, int to, Superaccumulator total) {
    for (int i = from; i < to; i++) {
      total.addProduct(a[i], b[i]);
    }
  }

  @Override
  public StripKernel strips(long bytes) {
    return ScalarStrips.INSTANCE;
  }
}
