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

  /** The whole buffer as a segment. Recent ones are remembered, so that calls do not allocate. */
  static MemorySegment whole(Buffer buffer) {
    for (View view : VIEWS) {
      if (view != null && view.buffer().refersTo(buffer)) {
        MemorySegment segment = view.segment().get();
        if (segment != null) {
          return segment;
        }
      }
    }
    MemorySegment segment = MemorySegment.ofBuffer(buffer.duplicate().clear());
    int slot = (oldest + 1) % REMEMBERED;
    oldest = slot;
    VIEWS[slot] = new View(new WeakReference<>(buffer), new WeakReference<>(segment));
    return segment;
  }
}
