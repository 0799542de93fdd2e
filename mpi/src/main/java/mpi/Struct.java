package mpi;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The layout of an item with several fields, and the way to reach one in a buffer of bytes. */
@SuppressWarnings("TypeParameterUnusedInFormals") // The bindings' signatures.
public abstract class Struct {
  private final Datatype type;

  Struct(Datatype type) {
    this.type = type;
  }

  /** The distance from one item to the next, in bytes. */
  public final int getExtent() {
    return type.getExtent();
  }

  public final Datatype getType() {
    return type;
  }

  /** The first item of a buffer. */
  public final <D extends Data> D getData(ByteBuffer buffer) {
    return getData(buffer, 0);
  }

  /** An item of a buffer, in native order. The buffer's position and limit are ignored. */
  @SuppressWarnings("unchecked")
  public final <D extends Data> D getData(ByteBuffer buffer, int index) {
    Objects.checkIndex(index, buffer.capacity() / getExtent());
    Data data = newData();
    data.bytes = MPI.slice(buffer.duplicate(), index * getExtent());
    return (D) data;
  }

  /** The first item of an array. */
  public final <D extends Data> D getData(byte[] array) {
    return getData(array, 0);
  }

  /** An item of an array. */
  public final <D extends Data> D getData(byte[] array, int index) {
    return getData(ByteBuffer.wrap(array), index);
  }

  /** A view that {@link #getData} then points at an item. */
  protected abstract Data newData();

  /** A view of one item. */
  @SuppressWarnings("ClassCanBeStatic") // Programs extend it as an inner class.
  public abstract class Data {
    private @Nullable ByteBuffer bytes;

    Data() {}

    /** The buffer from this item on. */
    public final ByteBuffer getBuffer() {
      return MPI.slice(bytes().duplicate(), 0);
    }

    final ByteBuffer bytes() {
      return Objects.requireNonNull(bytes, "this view did not come from getData");
    }
  }
}
