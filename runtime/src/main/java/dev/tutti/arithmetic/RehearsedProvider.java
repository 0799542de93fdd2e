package dev.tutti.arithmetic;

import dev.tutti.memory.Raw;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each call to the scalar twin until the vector kernel for it has had its {@link Rehearsal}.
 * Most samples are taken from real calls, so that the JIT sees the paths that the program's data
 * takes.
 */
final class RehearsedProvider implements Provider {
  private static final Provider TWIN = ScalarProvider.INSTANCE;
  private static final int SAMPLE_DOUBLES = Rehearsal.SAMPLE_BYTES / Double.BYTES;

  private static final Rehearsal DOUBLE_ADD = new Rehearsal();
  private static final Rehearsal FLOAT_ADD = new Rehearsal();
  private static final Rehearsal SUM = new Rehearsal();
  private static final Rehearsal DOT = new Rehearsal();

  /** By now the twin has lost about the two seconds of processor time that a rehearsal costs. */
  private static final long STRIPS_DUE_BYTES = 16L << 30;

  private static final Rehearsal STRIPS = new Rehearsal(STRIPS_DUE_BYTES);

  /** Loads the Vector API when it is first read. */
  private static final class Vectors {
    static final Provider PROVIDER = VectorProvider.whereFaster();
  }

  @Override
  public Kernel kernel(Element element, Operator operator, Kernel scalar) {
    return new RehearsedKernel(element, operator, scalar);
  }

  @Override
  public void add(double[] array, int from, long address, double[] target, int to, int count) {
    if (DOUBLE_ADD.isOver()) {
      Vectors.PROVIDER.add(array, from, address, target, to, count);
      return;
    }
    if (DOUBLE_ADD.isDue(2L * count * Double.BYTES)) {
      int n = Math.min(count, SAMPLE_DOUBLES);
      MemorySegment other = sample(address, (long) n * Double.BYTES);
      double[] own = Arrays.copyOfRange(array, from, from + n);
      double[] sums = new double[n];
      begin(DOUBLE_ADD, provider -> provider.add(own, 0, other.address(), sums, 0, n));
    }
    TWIN.add(array, from, address, target, to, count);
  }

  @Override
  public void add(float[] array, int from, long address, float[] target, int to, int count) {
    if (FLOAT_ADD.isOver()) {
      Vectors.PROVIDER.add(array, from, address, target, to, count);
      return;
    }
    if (FLOAT_ADD.isDue(2L * count * Float.BYTES)) {
      int n = Math.min(count, Rehearsal.SAMPLE_BYTES / Float.BYTES);
      MemorySegment other = sample(address, (long) n * Float.BYTES);
      float[] own = Arrays.copyOfRange(array, from, from + n);
      float[] sums = new float[n];
      begin(FLOAT_ADD, provider -> provider.add(own, 0, other.address(), sums, 0, n));
    }
    TWIN.add(array, from, address, target, to, count);
  }

  @Override
  public void sum(double[] terms, int from, int to, Superaccumulator total) {
    if (SUM.isOver()) {
      Vectors.PROVIDER.sum(terms, from, to, total);
      return;
    }
    if (SUM.isDue((long) (to - from) * Double.BYTES)) {
      double[] some = sample(terms, from, to);
      Superaccumulator scrap = new Superaccumulator();
      begin(SUM, provider -> provider.sum(some, 0, some.length, scrap));
    }
    TWIN.sum(terms, from, to, total);
  }

  @Override
  public void dot(double[] a, double[] b, int from, int to, Superaccumulator total) {
    if (DOT.isOver()) {
      Vectors.PROVIDER.dot(a, b, from, to, total);
      return;
    }
    if (DOT.isDue(2L * (to - from) * Double.BYTES)) {
      double[] someA = sample(a, from, to);
      double[] someB = sample(b, from, to);
      Superaccumulator scrap = new Superaccumulator();
      begin(DOT, provider -> provider.dot(someA, someB, 0, someA.length, scrap));
    }
    TWIN.dot(a, b, from, to, total);
  }

  @Override
  public StripKernel strips(long bytes) {
    if (STRIPS.isOver()) {
      return Vectors.PROVIDER.strips(bytes);
    }
    if (STRIPS.isDue(bytes)) {
      StripSample sample = new StripSample();
      begin(STRIPS, provider -> sample.run(provider.strips(0)));
    }
    return TWIN.strips(bytes);
  }

  private static void begin(Rehearsal rehearsal, Consumer<Provider> call) {
    rehearsal.begin(() -> call.accept(TWIN), () -> call.accept(Vectors.PROVIDER));
  }

  private static double[] sample(double[] array, int from, int to) {
    return Arrays.copyOfRange(array, from, from + Math.min(to - from, SAMPLE_DOUBLES));
  }

  /** A copy that lives as long as the lambda that holds it. */
  private static MemorySegment sample(long address, long bytes) {
    MemorySegment copy = Arena.ofAuto().allocate(bytes, 64);
    Raw.copy(address, copy.address(), bytes);
    return copy;
  }

  /** Two operands and more than two run different code, so each case has its own rehearsal. */
  private static final class RehearsedKernel implements Kernel {
    private static final int MAX_SAMPLE_OPERANDS = 8;

    private final Element element;
    private final Operator operator;
    private final Kernel twin;
    private final Rehearsal ofTwo = new Rehearsal();
    private final Rehearsal ofMore = new Rehearsal();

    /** Threads may race to make it, since kernels are immutable and any one will do. */
    private @Nullable Kernel vector;

    RehearsedKernel(Element element, Operator operator, Kernel twin) {
      this.element = element;
      this.operator = operator;
      this.twin = twin;
    }

    @Override
    public void reduce(long[] operands, int n, long target, long from, long to) {
      Rehearsal rehearsal = n == 2 ? ofTwo : ofMore;
      if (rehearsal.isOver()) {
        vector().reduce(operands, n, target, from, to);
        return;
      }
      if (rehearsal.isDue(n * (to - from))) {
        begin(rehearsal, operands, Math.min(n, MAX_SAMPLE_OPERANDS), from, to);
      }
      twin.reduce(operands, n, target, from, to);
    }

    private void begin(Rehearsal rehearsal, long[] operands, int n, long from, long to) {
      long bytes = Math.min(to - from, Rehearsal.SAMPLE_BYTES);
      MemorySegment[] copies = new MemorySegment[n + 1];
      Arrays.setAll(copies, i -> sample(operands[i % n] + from, bytes));
      long[] addresses = Arrays.stream(copies).mapToLong(MemorySegment::address).toArray();
      Consumer<Kernel> call = kernel -> kernel.reduce(addresses, n, copies[n].address(), 0, bytes);
      rehearsal.begin(() -> call.accept(twin), () -> call.accept(vector()));
    }

    private Kernel vector() {
      Kernel kernel = vector;
      if (kernel == null) {
        kernel = Vectors.PROVIDER.kernel(element, operator, twin);
        vector = kernel;
      }
      return kernel;
    }
  }
}
