package dev.tutti.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Copies bytes between primitive arrays and memory. Each array type has a call of its own, so that
 * the JIT folds the checks of its layout away.
 */
public final class PrimitiveArrays {
  private PrimitiveArrays() {}

  /** The size of an element, or 0 if this is no primitive array. */
  public static int width(Object array) {
    if (array instanceof double[] || array instanceof long[]) {
      return Long.BYTES;
    } else if (array instanceof float[] || array instanceof int[]) {
      return Integer.BYTES;
    } else if (array instanceof byte[] || array instanceof boolean[]) {
      return Byte.BYTES;
    } else {
      return array instanceof short[] || array instanceof char[] ? Short.BYTES : 0;
    }
  }

  static void read(Object array, long offset, long to, long bytes) {
    int shift = Integer.numberOfTrailingZeros(width(array));
    int index = (int) (offset >> shift);
    int count = (int) (bytes >> shift);
    if (Long.numberOfTrailingZeros(offset | bytes) < shift) {
      MemorySegment.copy(segmentOf(array), offset, Raw.ALL, to, bytes);
    } else if (array instanceof double[] a) {
      MemorySegment.copy(a, index, Raw.ALL, JAVA_DOUBLE_UNALIGNED, to, count);
    } else if (array instanceof float[] a) {
      MemorySegment.copy(a, index, Raw.ALL, JAVA_FLOAT_UNALIGNED, to, count);
    } else if (array instanceof byte[] a) {
      MemorySegment.copy(a, index, Raw.ALL, JAVA_BYTE, to, count);
    } else if (array instanceof int[] a) {
      MemorySegment.copy(a, index, Raw.ALL, JAVA_INT_UNALIGNED, to, count);
    } else if (array instanceof long[] a) {
      MemorySegment.copy(a, index, Raw.ALL, JAVA_LONG_UNALIGNED, to, count);
    } else if (array instanceof short[] a) {
      MemorySegment.copy(a, index, Raw.ALL, JAVA_SHORT_UNALIGNED, to, count);
    } else if (array instanceof char[] a) {
      MemorySegment.copy(a, index, Raw.ALL, JAVA_CHAR_UNALIGNED, to, count);
    } else {
      boolean[] flags = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        Raw.ALL.set(JAVA_BYTE, to + i, (byte) (flags[index + i] ? 1 : 0));
      }
    }
  }

  static void write(long from, Object array, long offset, long bytes) {
    int shift = Integer.numberOfTrailingZeros(width(array));
    int index = (int) (offset >> shift);
    int count = (int) (bytes >> shift);
    if (Long.numberOfTrailingZeros(offset | bytes) < shift) {
      MemorySegment.copy(Raw.ALL, from, segmentOf(array), offset, bytes);
    } else if (array instanceof double[] a) {
      MemorySegment.copy(Raw.ALL, JAVA_DOUBLE_UNALIGNED, from, a, index, count);
    } else if (array instanceof float[] a) {
      MemorySegment.copy(Raw.ALL, JAVA_FLOAT_UNALIGNED, from, a, index, count);
    } else if (array instanceof byte[] a) {
      MemorySegment.copy(Raw.ALL, JAVA_BYTE, from, a, index, count);
    } else if (array instanceof int[] a) {
      MemorySegment.copy(Raw.ALL, JAVA_INT_UNALIGNED, from, a, index, count);
    } else if (array instanceof long[] a) {
      MemorySegment.copy(Raw.ALL, JAVA_LONG_UNALIGNED, from, a, index, count);
    } else if (array instanceof short[] a) {
      MemorySegment.copy(Raw.ALL, JAVA_SHORT_UNALIGNED, from, a, index, count);
    } else if (array instanceof char[] a) {
      MemorySegment.copy(Raw.ALL, JAVA_CHAR_UNALIGNED, from, a, index, count);
    } else {
      boolean[] flags = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        flags[index + i] = Raw.ALL.get(JAVA_BYTE, from + i) != 0;
      }
    }
  }

  /** Copies between arrays of one type at whole elements; returns false for anything else. */
  static boolean copy(Object from, long fromOffset, Object to, long toOffset, long bytes) {
    int shift = Integer.numberOfTrailingZeros(width(from));
    if (from.getClass() != to.getClass()
        || Long.numberOfTrailingZeros(fromOffset | toOffset | bytes) < shift) {
      return false;
    }
    System.arraycopy(
        from, (int) (fromOffset >> shift), to, (int) (toOffset >> shift), (int) (bytes >> shift));
    return true;
  }

  /** For copies that begin or end inside an element. */
  private static MemorySegment segmentOf(Object array) {
    return switch (array) {
      case double[] a -> MemorySegment.ofArray(a);
      case float[] a -> MemorySegment.ofArray(a);
      case long[] a -> MemorySegment.ofArray(a);
      case int[] a -> MemorySegment.ofArray(a);
      case short[] a -> MemorySegment.ofArray(a);
      default -> MemorySegment.ofArray((char[]) array);
    };
  }
}
