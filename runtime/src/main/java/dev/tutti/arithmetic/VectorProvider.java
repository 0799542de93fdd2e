package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Lanes.DOUBLES;
import static dev.tutti.arithmetic.Lanes.FLOATS;
import static dev.tutti.arithmetic.Lanes.ORDER;
import static dev.tutti.memory.Raw.ALL;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * The kernels that use the Vector API.
 *
 * <p>They all keep one rule: <b>no vector is passed to, or returned from, a method of ours</b>. The
 * JIT keeps vectors in registers only within one compiled unit, and puts them on the heap whenever
 * it declines to inline such a method. That is why some formulas are written out more than once.
 */
final class VectorProvider implements Provider {
  /**
   * On x86 the JIT has no masks for two lanes, and emulates them far more slowly than the twin
   * runs.
   */
  private static final int MIN_BITS = System.getProperty("os.arch").equals("amd64") ? 256 : 128;

  private VectorProvider() {}

  static Provider whereFaster() {
    int bits = DoubleVector.SPECIES_PREFERRED.vectorBitSize();
    return bits >= MIN_BITS
        ? new VectorProvider()
        : ScalarProvider.withWarning(
            "this JVM's vectors have " + bits + " bits, and the fast code needs " + MIN_BITS);
  }

  @Override
  public Kernel kernel(Element element, Operator operator, Kernel scalar) {
    if (scalar instanceof LocationKernel || scalar instanceof ComplexProduct) {
      return scalar;
    }
    if (!element.isFloating()) {
      return Lanewise.kernel(element, operator, scalar);
    }
    Format format = element.format();
    boolean half = format.width == Short.BYTES;
    if (half && operator == Operator.PROD) {
      return scalar;
    }
    Kernel lanewise =
        half
            ? new HalfLanewise(format, operator, scalar)
            : Lanewise.kernel(element, operator, scalar);
    if (scalar instanceof ExactKernel exact) {
      // One addition is correctly rounded already.
      return new ByCount(lanewise, new ExactTiers(exact));
    }
    return half && operator == Operator.SUM ? new ByCount(lanewise, scalar) : lanewise;
  }

  @Override
  public void add(double[] array, int from, long address, double[] target, int to, int count) {
    int i = 0;
    for (; i < DOUBLES.loopBound(count); i += DOUBLES.length()) {
      DoubleVector sum =
          DoubleVector.fromArray(DOUBLES, array, from + i)
              .add(
                  DoubleVector.fromMemorySegment(
                      DOUBLES, ALL, address + (long) i * Double.BYTES, ORDER));
      sum.blend(Double.NaN, sum.compare(VectorOperators.NE, sum)).intoArray(target, to + i);
    }
    long rest = address + (long) i * Double.BYTES;
    ScalarProvider.INSTANCE.add(array, from + i, rest, target, to + i, count - i);
  }

  @Override
  public void add(float[] array, int from, long address, float[] target, int to, int count) {
    int i = 0;
    for (; i < FLOATS.loopBound(count); i += FLOATS.length()) {
      FloatVector sum =
          FloatVector.fromArray(FLOATS, array, from + i)
              .add(
                  FloatVector.fromMemorySegment(
                      FLOATS, ALL, address + (long) i * Float.BYTES, ORDER));
      sum.blend(Float.NaN, sum.compare(VectorOperators.NE, sum)).intoArray(target, to + i);
    }
    long rest = address + (long) i * Float.BYTES;
    ScalarProvider.INSTANCE.add(array, from + i, rest, target, to + i, count - i);
  }

  @Override
  public void sum(double[] terms, int from, int to, Superaccumulator total) {
    Extraction.ofThisThread().sum(terms, from, to, total);
  }

  @Override
  public void dot(double[] a, double[] b, int from, int to, Superaccumulator total) {
    Extraction.ofThisThread().dot(a, b, from, to, total);
  }

  @Override
  public StripKernel strips(long bytes) {
    return VectorStrips.INSTANCE;
  }

  private record ByCount(Kernel two, Kernel more) implements Kernel {
    @Override
    public void reduce(long[] operands, int n, long target, long from, long to) {
      (n == 2 ? two : more).reduce(operands, n, target, from, to);
    }
  }
}
