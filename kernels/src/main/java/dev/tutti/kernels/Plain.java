package dev.tutti.kernels;

import static dev.tutti.memory.Raw.ALL;

import dev.tutti.arithmetic.Element;
import dev.tutti.arithmetic.Operator;
import dev.tutti.arithmetic.Reduction;
import dev.tutti.arithmetic.Reductions;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** Ways to do a plain vector sum. The exact sum is measured against whichever is fastest. */
public enum Plain {
  /** Tutti's own fast sum. */
  FAST,
  /** Four vectors from each input in turn, with no bounds check and no care for NaNs. */
  UNROLLED,
  /** The same for eight inputs at a time over a strip, so that the prefetcher has few streams. */
  STRIPS;

  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  private static final ByteOrder ORDER = ByteOrder.nativeOrder();
  private static final int VECTOR = DOUBLES.vectorByteSize();

  /** Changes no address, and lets the JIT drop the bounds checks. */
  private static final long ADDRESS_MASK = (1L << 62) - 1;

  private static final int STREAMS = 8;

  /** A strip of the target stays in the first-level cache, or at worst the second. */
  private static final long STRIP_BYTES = 16 << 10;

  /** Adds from left to right. The vectors' size is a multiple of a strip's. */
  void sum(Inputs in) {
    switch (this) {
      case FAST -> {
        Reduction fast = Reductions.of(in.element, Operator.SUM, false);
        fast.reduce(in.operands, in.operands.length, in.target, in.bytes / fast.width());
      }
      case UNROLLED -> across(in.element, in.operands, in.operands.length, in.target, in.bytes);
      case STRIPS -> inStrips(in);
    }
  }

  private static void inStrips(Inputs in) {
    long[] group = new long[STREAMS + 1];
    for (long at = 0; at < in.bytes; at += STRIP_BYTES) {
      int n = 0;
      for (int i = 0; i < in.operands.length; i++) {
        group[n++] = in.operands[i] + at;
        if ((i + 1) % STREAMS == 0 || i + 1 == in.operands.length) {
          across(in.element, group, n, in.target + at, STRIP_BYTES);
          group[0] = in.target + at;
          n = 1;
        }
      }
    }
  }

  private static void across(Element element, long[] operands, int n, long target, long bytes) {
    if (element == Element.DOUBLE) {
      doublesAcross(operands, n, target, bytes);
    } else {
      floatsAcross(operands, n, target, bytes);
    }
  }

  private static void doublesAcross(long[] operands, int n, long target, long bytes) {
    for (long at = 0; at != bytes; at += 4L * VECTOR) {
      long from = (operands[0] + at) & ADDRESS_MASK;
      DoubleVector a = DoubleVector.fromMemorySegment(DOUBLES, ALL, from, ORDER);
      DoubleVector b = DoubleVector.fromMemorySegment(DOUBLES, ALL, from + VECTOR, ORDER);
      DoubleVector c = DoubleVector.fromMemorySegment(DOUBLES, ALL, from + 2L * VECTOR, ORDER);
      DoubleVector d = DoubleVector.fromMemorySegment(DOUBLES, ALL, from + 3L * VECTOR, ORDER);
      for (int i = 1; i < n; i++) {
        from = (operands[i] + at) & ADDRESS_MASK;
        a = a.add(DoubleVector.fromMemorySegment(DOUBLES, ALL, from, ORDER));
        b = b.add(DoubleVector.fromMemorySegment(DOUBLES, ALL, from + VECTOR, ORDER));
        c = c.add(DoubleVector.fromMemorySegment(DOUBLES, ALL, from + 2L * VECTOR, ORDER));
        d = d.add(DoubleVector.fromMemorySegment(DOUBLES, ALL, from + 3L * VECTOR, ORDER));
      }
      long to = (target + at) & ADDRESS_MASK;
      a.intoMemorySegment(ALL, to, ORDER);
      b.intoMemorySegment(ALL, to + VECTOR, ORDER);
      c.intoMemorySegment(ALL, to + 2L * VECTOR, ORDER);
      d.intoMemorySegment(ALL, to + 3L * VECTOR, ORDER);
    }
  }

  private static void floatsAcross(long[] operands, int n, long target, long bytes) {
    for (long at = 0; at != bytes; at += 4L * VECTOR) {
      long from = (operands[0] + at) & ADDRESS_MASK;
      FloatVector a = FloatVector.fromMemorySegment(FLOATS, ALL, from, ORDER);
      FloatVector b = FloatVector.fromMemorySegment(FLOATS, ALL, from + VECTOR, ORDER);
      FloatVector c = FloatVector.fromMemorySegment(FLOATS, ALL, from + 2L * VECTOR, ORDER);
      FloatVector d = FloatVector.fromMemorySegment(FLOATS, ALL, from + 3L * VECTOR, ORDER);
      for (int i = 1; i < n; i++) {
        from = (operands[i] + at) & ADDRESS_MASK;
        a = a.add(FloatVector.fromMemorySegment(FLOATS, ALL, from, ORDER));
        b = b.add(FloatVector.fromMemorySegment(FLOATS, ALL, from + VECTOR, ORDER));
        c = c.add(FloatVector.fromMemorySegment(FLOATS, ALL, from + 2L * VECTOR, ORDER));
        d = d.add(FloatVector.fromMemorySegment(FLOATS, ALL, from + 3L * VECTOR, ORDER));
      }
      long to = (target + at) & ADDRESS_MASK;
      a.intoMemorySegment(ALL, to, ORDER);
      b.intoMemorySegment(ALL, to + VECTOR, ORDER);
      c.intoMemorySegment(ALL, to + 2L * VECTOR, ORDER);
      d.intoMemorySegment(ALL, to + 3L * VECTOR, ORDER);
    }
  }
}
