package dev.tutti;

import dev.tutti.TuttiException.Reason;
import dev.tutti.memory.ArrayRange;
import java.lang.foreign.MemorySegment;

/**
 * A typed run of elements in an array or a memory segment. Wherever a call takes a buffer, it takes
 * a slice. A slice is immutable, and shares the memory that it was made from.
 */
public final class Slice {
  private final Object memory;
  private final Type type;
  private final long count;

  private Slice(Object memory, Type type, long count) {
    this.memory = memory;
    this.type = type;
    this.count = count;
  }

  /** The {@code count} elements from index {@code offset} of a primitive array or another slice. */
  public static Slice of(Object buffer, long offset, long count) {
    Type type = Buffers.type(buffer, "the buffer");
    long length = Buffers.bytes(buffer, "the buffer") / type.bytes();
    if (offset < 0 || count < 0 || offset > length || count > length - offset) {
      throw new TuttiException(
          Reason.COUNT,
          "offset %d and count %d do not fit a buffer of %d elements"
              .formatted(offset, count, length));
    }
    long start = offset * type.bytes();
    long bytes = count * type.bytes();
    Object part =
        switch (Buffers.memory(buffer)) {
          case MemorySegment segment -> segment.asSlice(start, bytes);
          case ArrayRange range -> new ArrayRange(range.array(), range.offset() + start, bytes);
          case null, default -> new ArrayRange(buffer, start, bytes);
        };
    return new Slice(part, type, count);
  }

  /**
   * A whole segment as elements of a type, in native byte order. For float16 in a {@code short[]},
   * pass {@link MemorySegment#ofArray(short[])}.
   */
  public static Slice of(MemorySegment segment, Type type) {
    if (segment.byteSize() % type.bytes() != 0) {
      throw new TuttiException(
          Reason.COUNT,
          "a segment of %d bytes is no whole number of %s elements, which have %d each"
              .formatted(segment.byteSize(), type, type.bytes()));
    }
    return new Slice(segment, type, segment.byteSize() / type.bytes());
  }

  public Type type() {
    return type;
  }

  /** The number of elements. */
  public long count() {
    return count;
  }

  Object memory() {
    return memory;
  }

  @Override
  public String toString() {
    return count + " x " + type;
  }
}
