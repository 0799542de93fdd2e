package dev.tutti.kernels;

import static java.util.Objects.requireNonNull;

import dev.tutti.ExactSum;
import dev.tutti.arithmetic.Element;
import dev.tutti.arithmetic.Operator;
import dev.tutti.arithmetic.PartialSums;
import dev.tutti.arithmetic.Reductions;
import dev.tutti.arithmetic.Rehearsal;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What one call costs on up to 4096 normal doubles: two ranks' sum, the two ends of a partial sum,
 * and {@link ExactSum}.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls fill.
public class ShortSums {
  static {
    Rehearsal.skipAll();
  }

  @Param({"1", "8", "128", "4096"})
  public int elements;

  private final ExactSum sum = new ExactSum();
  private final PartialSums partials =
      requireNonNull(Reductions.of(Element.DOUBLE, Operator.SUM, true).partialSums());
  private long[] vectorAndPartial;
  private Inputs in;
  private double[] a;
  private double[] b;

  @Setup
  public void fill() {
    in = new Inputs(Element.DOUBLE, Place.CACHE, 2, Data.NORMAL);
    vectorAndPartial = new long[] {in.operands[0], in.target + in.bytes};
    partials.add(in.operands, 2, 2, elements, vectorAndPartial[1], in.bytes);
    a = new double[elements];
    b = new double[elements];
    SplittableRandom random = new SplittableRandom(1);
    Data.NORMAL.draw(a, random);
    Data.NORMAL.draw(b, random);
  }

  @Benchmark
  public void twoOperands() {
    Reductions.of(in.element, Operator.SUM, true).reduce(in.operands, 2, in.target, elements);
  }

  @Benchmark
  public boolean arrayAndOperand() {
    return Reductions.of(in.element, Operator.SUM, true)
        .reduceArray(a, 0, in.operands[0], b, 0, elements);
  }

  @Benchmark
  public long encodeTwoOperands() {
    return partials.add(in.operands, 2, 2, elements, in.target, in.bytes);
  }

  @Benchmark
  public void roundOperandAndPartial() {
    partials.round(vectorAndPartial, 1, 2, elements, in.target);
  }

  @Benchmark
  public void accumulate() {
    sum.add(a);
  }

  @Benchmark
  public void dot() {
    sum.dot(a, b);
  }
}
