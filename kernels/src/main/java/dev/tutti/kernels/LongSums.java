package dev.tutti.kernels;

import dev.tutti.arithmetic.Element;
import dev.tutti.arithmetic.Operator;
import dev.tutti.arithmetic.Reductions;
import dev.tutti.arithmetic.Rehearsal;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The sum of several long vectors, exact and plain. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class LongSums {
  static {
    Rehearsal.skipAll();
  }

  @Param({"DOUBLE", "FLOAT"})
  public Element element;

  @Param public Place place;

  @Param({"4", "8", "32"})
  public int inputs;

  /** The inputs of the exact sum. */
  @State(Scope.Thread)
  public static class ExactCase {
    @Param public Data data;
    Inputs in;

    @Setup
    public void fill(LongSums shape) {
      in = new Inputs(shape.element, shape.place, shape.inputs, data);
    }
  }

  /** The inputs of a plain sum. */
  @State(Scope.Thread)
  public static class PlainCase {
    @Param public Plain method;
    Inputs in;

    @Setup
    public void fill(LongSums shape) {
      in = new Inputs(shape.element, shape.place, shape.inputs, Data.NORMAL);
    }
  }

  @Benchmark
  public void exact(ExactCase exact) {
    Inputs in = exact.in;
    Reductions.of(element, Operator.SUM, true)
        .reduce(in.operands, inputs, in.target, in.bytes / element.width());
  }

  @Benchmark
  public void plain(PlainCase plain) {
    plain.method.sum(plain.in);
  }
}
