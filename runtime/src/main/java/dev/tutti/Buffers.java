package dev.tutti;

import dev.tutti.TuttiException.Reason;
import dev.tutti.memory.PrimitiveArrays;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Reads the buffers that this API takes: primitive arrays, slices, and segments as plain bytes. */
final class Buffers {
  static final String SEND = "the send buffer";
  static final String RECEIVE = "the receive buffer";

  private Buffers() {}

  /** The buffer as the engine takes it. */
  static @Nullable Object memory(@Nullable Object buffer) {
    return buffer instanceof Slice slice ? slice.memory() : buffer;
  }

  /** The size of an element. A null buffer has no elements of one byte. */
  static int width(@Nullable Object buffer, String role) {
    if (buffer instanceof Slice slice) {
      return slice.type().bytes();
    } else if (buffer == null || buffer instanceof MemorySegment) {
      return 1;
    }
    int width = PrimitiveArrays.width(buffer);
    if (width == 0) {
      throw unusable(buffer, role);
    }
    return width;
  }

  static long count(@Nullable Object buffer, String role) {
    if (buffer instanceof Slice slice) {
      return slice.count();
    } else if (buffer instanceof MemorySegment segment) {
      return segment.byteSize();
    } else if (buffer == null || PrimitiveArrays.width(buffer) == 0) {
      throw unusable(buffer, role);
    }
    return Array.getLength(buffer);
  }

  static long bytes(@Nullable Object buffer, String role) {
    return count(buffer, role) * width(buffer, role);
  }

  static Type type(@Nullable Object buffer, String role) {
    if (buffer instanceof Slice slice) {
      return slice.type();
    } else if (buffer instanceof double[]) {
      return Type.DOUBLE;
    } else if (buffer instanceof float[]) {
      return Type.FLOAT;
    } else if (buffer instanceof long[]) {
      return Type.LONG;
    } else if (buffer instanceof int[]) {
      return Type.INT;
    } else if (buffer instanceof byte[]) {
      return Type.BYTE;
    } else if (buffer instanceof short[]) {
      return Type.SHORT;
    } else if (buffer instanceof char[]) {
      return Type.CHAR;
    } else if (buffer instanceof boolean[]) {
      return Type.BOOLEAN;
    } else if (buffer instanceof MemorySegment) {
      throw new TuttiException(
          Reason.TYPE, role + " is a segment, which has no type: pass Slice.of(segment, type)");
    }
    throw unusable(buffer, role);
  }

  /** Throws if both buffers have a type, and the two differ. */
  static void checkSameType(@Nullable Object send, @Nullable Object receive) {
    if (isTyped(send) && isTyped(receive) && type(send, SEND) != type(receive, RECEIVE)) {
      throw new TuttiException(
          Reason.TYPE,
          SEND + " holds " + type(send, SEND) + ", but " + RECEIVE + " " + type(receive, RECEIVE));
    }
  }

  private static boolean isTyped(@Nullable Object buffer) {
    return buffer != null && !(buffer instanceof MemorySegment);
  }

  private static TuttiException unusable(@Nullable Object buffer, String role) {
    String kind = buffer == null ? "null" : "a " + buffer.getClass().getTypeName();
    return new TuttiException(
        Reason.BUFFER,
        role + " is " + kind + ", but must be a primitive array, a Slice or a MemorySegment");
  }
}
