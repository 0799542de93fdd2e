package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Objects;

/** A view of one {@link MPI#FLOAT_COMPLEX}: two floats, the real part first. */
public final class FloatComplex {
  private final FloatBuffer parts;

  private FloatComplex(FloatBuffer parts) {
    this.parts = parts;
  }

  /** The first number of a buffer. */
  public static FloatComplex get(FloatBuffer buffer) {
    return get(buffer, 0);
  }

  /** A number of a buffer, whose position and limit are ignored. */
  public static FloatComplex get(FloatBuffer buffer, int index) {
    return new FloatComplex(
        MPI.slice(buffer.duplicate(), 2 * Objects.checkIndex(index, buffer.capacity() / 2)));
  }

  /** The first number of an array. */
  public static FloatComplex get(float[] array) {
    return get(array, 0);
  }

  /** A number of an array. */
  public static FloatComplex get(float[] array, int index) {
    return get(FloatBuffer.wrap(array), index);
  }

  /** The first number of a buffer, in native order. */
  public static FloatComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** A number of a buffer, in native order. */
  public static FloatComplex get(ByteBuffer buffer, int index) {
    return get(MPI.slice(buffer.duplicate(), 0).asFloatBuffer(), index);
  }

  public float getReal() {
    return parts.get(0);
  }

  public float getImag() {
    return parts.get(1);
  }

  public void putReal(float real) {
    parts.put(0, real);
  }

  public void putImag(float imag) {
    parts.put(1, imag);
  }

  /** The buffer from this number on. */
  public FloatBuffer getBuffer() {
    return parts.duplicate();
  }
}
