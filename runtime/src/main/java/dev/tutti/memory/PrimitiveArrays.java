package dev.tutti.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/**
 * Copies bytes between primitive arrays and memory. Each array type has a call of its own, so that
 * the JIT knows the segment's class there and never allocates it.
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
    MemorySegment all = Raw.ALL;
    if (array instanceof double[] a) {
      MemorySegment.copy(MemorySegment.ofArray(a), JAVA_BYTE, offset, all, JAVA_BYTE, to, bytes);
    } else if (array instanceof float[] a) {
      MemorySegment.copy(MemorySegment.ofArray(a), JAVA_BYTE, offset, all, JAVA_BYTE, to, bytes);
    } else if (array instanceof byte[] a) {
      MemorySegment.copy(MemorySegment.ofArray(a), JAVA_BYTE, offset, all, JAVA_BYTE, to, bytes);
    } else if (array instanceof int[] a) {
      MemorySegment.copy(MemorySegment.ofArray(a), JAVA_BYTE, offset, all, JAVA_BYTE, to, bytes);
    } else if (array instanceof long[] a) {
      MemorySegment.copy(MemorySegment.ofArray(a), JAVA_BYTE, offset, all, JAVA_BYTE, to, bytes);
    } else if (array instanceof short[] a) {
      MemorySegment.copy(MemorySegment.ofArray(a), JAVA_BYTE, offset, all, JAVA_BYTE, to, bytes);
    } else if (array instanceof char[] a) {
      MemorySegment.copy(MemorySegment.ofArray(a), JAVA_BYTE, offset, all, JAVA_BYTE, to, bytes);
    } else {
      boolean[] flags = (boolean[]) array;
      for (int i = 0; i < bytes; i++) {
        all.set(JAVA_BYTE, to + i, (byte) (flags[(int) offset + i] ? 1 : 0));
      }
    }
  }

  static void write(long from, Object array, long offset, long bytes) {
    MemorySegment all = Raw.ALL;
    if (array instanceof double[] a) {
      MemorySegment.copy(all, JAVA_BYTE, from, MemorySegment.ofArray(a), JAVA_BYTE, offset, bytes);
    } else if (array instanceof float[] a) {
      MemorySegment.copy(all, JAVA_BYTE, from, MemorySegment.ofArray(a), JAVA_BYTE, offset, bytes);
    } else if (array instanceof byte[] a) {
      MemorySegment.copy(all, JAVA_BYTE, from, MemorySegment.ofArray(a), JAVA_BYTE, offset, bytes);
    } else if (array instanceof int[] a) {
      MemorySegment.copy(all, JAVA_BYTE, from, MemorySegment.ofArray(a), JAVA_BYTE, offset, bytes);
    } else if (array instanceof long[] a) {
      MemorySegment.copy(all, JAVA_BYTE, from, MemorySegment.ofArray(a), JAVA_BYTE, offset, bytes);
    } else if (array instanceof short[] a) {
      MemorySegment.copy(all, JAVA_BYTE, from, MemorySegment.ofArray(a), JAVA_BYTE, offset, bytes);
    } else if (array instanceof char[] a) {
      MemorySegment.copy(all, JAVA_BYTE, from, MemorySegment.ofArray(a), JAVA_BYTE, offset, bytes);
    } else {
      boolean[] flags = (boolean[]) array;
      for (int i = 0; i < bytes; i++) {
        flags[(int) offset + i] = all.get(JAVA_BYTE, from + i) != 0;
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
}
