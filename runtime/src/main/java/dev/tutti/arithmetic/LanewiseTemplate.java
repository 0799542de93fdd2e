package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.Lanes.BYTES;
import static dev.tutti.arithmetic.Lanes.ORDER;
import static dev.tutti.arithmetic.Lanes.inBounds;
import static dev.tutti.memory.Raw.ALL;
import static java.util.Objects.requireNonNull;
import static jdk.incubator.vector.VectorOperators.NE;
import static jdk.incubator.vector.VectorOperators.UMIN;

import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The code that {@link Lanewise} copies. Only the copies run, and their flags fold away. */
final class LanewiseTemplate implements Kernel {
  private static final Lanewise THIS = classData();
  private static final VectorOperators.Binary OPERATION = THIS.operation();
  private static final boolean LOGICAL = THIS.logical();
  private static final boolean FLOATING = THIS.floating();

  // The lane type differs from copy to copy. Within one, all vectors have the same.
  @SuppressWarnings("unchecked")
  private static final VectorSpecies<Object> SPECIES = (VectorSpecies<Object>) THIS.species();

  private static final Vector<Object> ONE = SPECIES.broadcast(1);
  private static final Vector<Object> NAN = FLOATING ? nan().check(SPECIES) : ONE;

  @Override
  public void reduce(long[] operands, int n, long target, long from, long to) {
    long end = to - (to - from) % BYTES;
    if (n == 2) {
      reduceTwo(operands[0], operands[1], target, from, end);
    } else {
      reduceMany(operands, n, target, from, end);
    }
    if (end < to) {
      THIS.scalar().reduce(operands, n, target, end, to);
    }
  }

  private static void reduceTwo(long left, long right, long target, long from, long to) {
    // With != the JIT makes one plain loop, not a nest of unrolled ones. That compiles sooner.
    for (long at = from; at != to; at += BYTES) {
      Vector<Object> a = SPECIES.fromMemorySegment(ALL, inBounds(left + at), ORDER);
      Vector<Object> b = SPECIES.fromMemorySegment(ALL, inBounds(right + at), ORDER);
      Vector<Object> result =
          LOGICAL
              ? a.lanewise(UMIN, ONE).lanewise(OPERATION, b.lanewise(UMIN, ONE))
              : a.lanewise(OPERATION, b);
      if (FLOATING) {
        result = result.blend(NAN, result.compare(NE, result));
      }
      result.intoMemorySegment(ALL, inBounds(target + at), ORDER);
    }
  }

  private static void reduceMany(long[] operands, int n, long target, long from, long to) {
    for (long at = from; at != to; at += BYTES) {
      Vector<Object> result = SPECIES.fromMemorySegment(ALL, inBounds(operands[0] + at), ORDER);
      if (LOGICAL) {
        result = result.lanewise(UMIN, ONE);
      }
      for (int i = 1; i < n; i++) {
        Vector<Object> next = SPECIES.fromMemorySegment(ALL, inBounds(operands[i] + at), ORDER);
        result = result.lanewise(OPERATION, LOGICAL ? next.lanewise(UMIN, ONE) : next);
      }
      if (FLOATING) {
        result = result.blend(NAN, result.compare(NE, result));
      }
      result.intoMemorySegment(ALL, inBounds(target + at), ORDER);
    }
  }

  private static Vector<?> nan() {
    return THIS.species().equals(Lanes.DOUBLES)
        ? DoubleVector.broadcast(Lanes.DOUBLES, Double.NaN)
        : FloatVector.broadcast(Lanes.FLOATS, Float.NaN);
  }

  private static Lanewise classData() {
    try {
      return requireNonNull(
          MethodHandles.classData(
              MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, Lanewise.class));
    } catch (IllegalAccessException e) {
      throw new LinkageError("a kernel cannot read its own class data", e);
    }
  }
}
