package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Objects;

/** A view of one {@link MPI#DOUBLE_COMPLEX}: two doubles, the real part first. */
public final class DoubleComplex {
  private final DoubleBuffer parts;

  private DoubleComplex(DoubleBuffer parts) {
    this.parts = parts;
  }

  /** The first number of a buffer. */
  public static DoubleComplex get(DoubleBuffer buffer) {
    return get(buffer, 0);
  }

  /** A number of a buffer, whose position and limit are ignored. */
  public static DoubleComplex get(DoubleBuffer buffer, int index) {
    return new DoubleComplex(
        MPI.slice(buffer.duplicate(), 2 * Objects.checkIndex(index, buffer.capacity() / 2)));
  }

  /** The first number of an array. */
  public static DoubleComplex get(double[] array) {
    return get(array, 0);
  }

  /** A number of an array. */
  public static DoubleComplex get(double[] array, int index) {
    return get(DoubleBuffer.wrap(array), index);
  }

  /** The first number of a buffer, in native order. */
  public static DoubleComplex get(ByteBuffer buffer) {
    return get(buffer, 0);
  }

  /** A number of a buffer, in native order. */
  public static DoubleComplex get(ByteBuffer buffer, int index) {
    return get(MPI.slice(buffer.duplicate(), 0).asDoubleBuffer(), index);
  }

  public double getReal() {
    return parts.get(0);
  }

  public double getImag() {
    return parts.get(1);
  }

  public void putReal(double real) {
    parts.put(0, real);
  }

  public void putImag(double imag) {
    parts.put(1, imag);
  }

  /** The buffer from this number on. */
  public DoubleBuffer getBuffer() {
    return parts.duplicate();
  }
}
