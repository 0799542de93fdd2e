package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The primitive of which a datatype is made, and in which its size and extent are counted. */
enum BaseType {
  BOOLEAN(1),
  BYTE(Byte.BYTES),
  CHAR(Character.BYTES),
  SHORT(Short.BYTES),
  INT(Integer.BYTES),
  LONG(Long.BYTES),
  FLOAT(Float.BYTES),
  DOUBLE(Double.BYTES);

  private final int bytes;

  BaseType(int bytes) {
    this.bytes = bytes;
  }

  int bytes() {
    return bytes;
  }

  /** A new array with the first {@code length} elements of a buffer. */
  Object toArray(ByteBuffer from, int length) {
    Object array = newArray(length);
    ByteBuffer bytesFrom = from.duplicate().clear().order(ByteOrder.nativeOrder());
    switch (array) {
      case byte[] a -> bytesFrom.get(a);
      case char[] a -> bytesFrom.asCharBuffer().get(a);
      case short[] a -> bytesFrom.asShortBuffer().get(a);
      case int[] a -> bytesFrom.asIntBuffer().get(a);
      case long[] a -> bytesFrom.asLongBuffer().get(a);
      case float[] a -> bytesFrom.asFloatBuffer().get(a);
      case double[] a -> bytesFrom.asDoubleBuffer().get(a);
      default -> {
        boolean[] flags = (boolean[]) array;
        for (int i = 0; i < length; i++) {
          flags[i] = bytesFrom.get(i) != 0;
        }
      }
    }
    return array;
  }

  /** Copies an array from {@link #toArray} to the start of a buffer. */
  static void copy(Object array, ByteBuffer to) {
    ByteBuffer bytesTo = to.duplicate().clear().order(ByteOrder.nativeOrder());
    switch (array) {
      case byte[] a -> bytesTo.put(a);
      case char[] a -> bytesTo.asCharBuffer().put(a);
      case short[] a -> bytesTo.asShortBuffer().put(a);
      case int[] a -> bytesTo.asIntBuffer().put(a);
      case long[] a -> bytesTo.asLongBuffer().put(a);
      case float[] a -> bytesTo.asFloatBuffer().put(a);
      case double[] a -> bytesTo.asDoubleBuffer().put(a);
      default -> {
        for (boolean flag : (boolean[]) array) {
          bytesTo.put((byte) (flag ? 1 : 0));
        }
      }
    }
  }

  private Object newArray(int length) {
    return switch (this) {
      case BOOLEAN -> new boolean[length];
      case BYTE -> new byte[length];
      case CHAR -> new char[length];
      case SHORT -> new short[length];
      case INT -> new int[length];
      case LONG -> new long[length];
      case FLOAT -> new float[length];
      case DOUBLE -> new double[length];
    };
  }
}
