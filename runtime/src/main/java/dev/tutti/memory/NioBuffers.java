package dev.tutti.memory;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** Sees a {@code java.nio} buffer as MPI does: from index 0 to its capacity, wherever it stands. */
final class NioBuffers {
  private static final int REMEMBERED = 16;

  /** Both are weak, because the segment keeps its buffer alive. */
  private record View(WeakReference<Buffer> buffer, WeakReference<MemorySegment> segment) {}

  /** Threads may race on these: a view is immutable, and a lost one is made again. */
  private static final @Nullable View[] VIEWS = new View[REMEMBERED];

  private static int oldest;

  private NioBuffers() {}

  /** The logarithm of the element size. */
  static int shift(Buffer buffer) {
    if (buffer instanceof DoubleBuffer || buffer instanceof LongBuffer) {
      return 3;
    } else if (buffer instanceof ByteBuffer) {
      return 0;
    } else {
      return buffer instanceof IntBuffer || buffer instanceof FloatBuffer ? 2 : 1;
    }
  }

  /** The address of index 0 of a direct buffer. */
  static long address(Buffer direct, int shift) {
    return MemorySegment.ofBuffer(direct).address() - ((long) direct.position() << shift);
  }

  /** What {@link #whole} has recently returned for a buffer, or null. */
  static @Nullable MemorySegment remembered(Buffer buffer) {
    for (View view : VIEWS) {
      if (view == null) {
        break;
      } else if (view.buffer().refersTo(buffer) && !view.segment().refersTo(null)) {
        return view.segment().get();
      }
    }
    return null;
  }

  /** The whole buffer as a segment. It is remembered, so that later calls do not allocate. */
  static MemorySegment whole(Buffer buffer) {
    MemorySegment segment = MemorySegment.ofBuffer(buffer.duplicate().clear());
    int slot = oldest;
    oldest = (slot + 1) % REMEMBERED;
    VIEWS[slot] = new View(new WeakReference<>(buffer), new WeakReference<>(segment));
    return segment;
  }
}
