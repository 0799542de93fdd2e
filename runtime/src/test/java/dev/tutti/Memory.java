package dev.tutti;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongUnaryOperator;

/** The kinds of memory that a buffer may lie in. Each takes other paths through the engine. */
enum Memory {
  ARRAY,
  LIBRARY,
  FOREIGN;

  /** A vector of longs. */
  record Longs(MemorySegment segment) {
    Slice buffer() {
      return Slice.of(segment, Type.LONG);
    }

    Slice part(long offset, long count) {
      return Slice.of(buffer(), offset, count);
    }

    long[] values() {
      return segment.toArray(JAVA_LONG_UNALIGNED);
    }
  }

  /** A different kind on neighbouring ranks, and other pairs of kinds for each {@code mix}. */
  static Memory of(int rank, int mix) {
    return values()[(mix + rank * (mix / values().length)) % values().length];
  }

  Longs longs(long count, LongUnaryOperator valueAt) {
    MemorySegment segment =
        switch (this) {
          case ARRAY -> MemorySegment.ofArray(new long[Math.toIntExact(count)]);
          case LIBRARY -> Tutti.allocate(count * Long.BYTES);
          case FOREIGN -> Arena.ofAuto().allocate(JAVA_LONG, count);
        };
    for (long i = 0; i < count; i++) {
      segment.setAtIndex(JAVA_LONG, i, valueAt.applyAsLong(i));
    }
    return new Longs(segment);
  }

  Longs blank(long count) {
    return longs(count, _ -> -1);
  }
}
