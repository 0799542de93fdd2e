package dev.tutti.arithmetic;

import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The shapes of this processor's vectors, as constants for the JIT. */
final class Lanes {
  static final ByteOrder ORDER = ByteOrder.nativeOrder();
  static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  static final VectorSpecies<Integer> INTS = DOUBLES.withLanes(int.class);
  static final VectorSpecies<Long> LONGS = DOUBLES.withLanes(long.class);

  /** As many floats as a vector has doubles. */
  static final VectorSpecies<Float> HALF_FLOATS =
      FLOATS.withShape(VectorShape.forBitSize(DOUBLES.vectorBitSize() / 2));

  static final VectorSpecies<Integer> HALF_INTS = HALF_FLOATS.withLanes(int.class);
  static final VectorSpecies<Short> HALF_SHORTS = HALF_FLOATS.withLanes(short.class);

  /** The size of a whole vector. */
  static final int BYTES = DOUBLES.vectorByteSize();

  /** More bits than any address has. */
  private static final long ADDRESS_MASK = (1L << 62) - 1;

  private Lanes() {}

  /** The same address, in a form that the JIT can prove to lie within {@code Raw.ALL}. */
  static long inBounds(long address) {
    return address & ADDRESS_MASK;
  }
}
