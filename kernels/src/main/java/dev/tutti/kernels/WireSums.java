package dev.tutti.kernels;

import static java.util.Objects.requireNonNull;

import dev.tutti.arithmetic.Element;
import dev.tutti.arithmetic.Operator;
import dev.tutti.arithmetic.PartialSums;
import dev.tutti.arithmetic.Reductions;
import dev.tutti.arithmetic.Rehearsal;
import dev.tutti.memory.Raw;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Both ends of an exact sum across hosts, from memory and a piece at a time: encoding the sum of
 * several vectors, and rounding the sum of as many partial sums of two terms each.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class WireSums {
  static {
    Rehearsal.skipAll();
  }

  @Param({"DOUBLE", "FLOAT"})
  public Element element;

  @Param({"2", "8", "32"})
  public int inputs;

  /** The inputs of either end. Partial sums fill the room behind them, over and over. */
  @State(Scope.Thread)
  public static class WireCase {
    @Param public Data data;
    Inputs in;
    PartialSums sums;
    long pieceBytes;
    long pieceElements;
    long[] operands;

    /** Where each partial sum of a piece starts, from the start of the first. */
    long[] offsets;

    /** The length of all partial sums of a piece. */
    long groupBytes;

    @Setup
    public void fill(WireSums shape) {
      int n = shape.inputs;
      in = new Inputs(shape.element, Place.MEMORY, n, data);
      sums = requireNonNull(Reductions.of(shape.element, Operator.SUM, true).partialSums());
      pieceBytes = Place.CACHE.bytes / n;
      pieceElements = pieceBytes / shape.element.width();
      operands = new long[n];
      offsets = new long[n];
      groupBytes = 0;
      for (int i = 0; i < n; i++) {
        long[] pair = {in.operands[i], in.operands[(i + 1) % n]};
        offsets[i] = groupBytes;
        groupBytes +=
            sums.add(
                pair, 2, 2, pieceElements, in.target + groupBytes, Inputs.ROOM_BYTES - groupBytes);
      }
      for (long at = groupBytes; at + groupBytes <= Inputs.ROOM_BYTES; at += groupBytes) {
        Raw.copy(in.target, in.target + at, groupBytes);
      }
    }
  }

  /** The inputs of a plain sum. */
  @State(Scope.Thread)
  public static class PlainCase {
    @Param public Plain method;
    Inputs in;

    @Setup
    public void fill(WireSums shape) {
      in = new Inputs(shape.element, Place.MEMORY, shape.inputs, Data.NORMAL);
    }
  }

  @Benchmark
  public void encode(WireCase wire) {
    Inputs in = wire.in;
    long most = wire.sums.maxBytes(wire.pieceElements);
    long used = 0;
    for (long at = 0; at < in.bytes; at += wire.pieceBytes) {
      for (int i = 0; i < inputs; i++) {
        wire.operands[i] = in.operands[i] + at;
      }
      used = used + most <= Inputs.ROOM_BYTES ? used : 0;
      used +=
          wire.sums.add(wire.operands, inputs, inputs, wire.pieceElements, in.target + used, most);
    }
  }

  /** The results overwrite an input, which this end does not read. */
  @Benchmark
  public void round(WireCase wire) {
    Inputs in = wire.in;
    long group = 0;
    for (long at = 0; at < in.bytes; at += wire.pieceBytes, group += wire.groupBytes) {
      group = group + wire.groupBytes <= Inputs.ROOM_BYTES ? group : 0;
      for (int i = 0; i < inputs; i++) {
        wire.operands[i] = in.target + group + wire.offsets[i];
      }
      wire.sums.round(wire.operands, 0, inputs, wire.pieceElements, in.operands[0] + at);
    }
  }

  @Benchmark
  public void plain(PlainCase plain) {
    plain.method.sum(plain.in);
  }
}
