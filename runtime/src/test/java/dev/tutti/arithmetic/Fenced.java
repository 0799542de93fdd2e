package dev.tutti.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** Memory between two ranges that cannot be touched: a stray read or write ends the process. */
final class Fenced {
  /** A whole number of pages on any system, and more than a 16-bit index of doubles can reach. */
  private static final long FENCE_BYTES = 1 << 20;

  private static final int PROT_NONE = 0;

  private final MemorySegment inside;

  Fenced(long bytes) throws Throwable {
    long size = Math.ceilDiv(bytes, FENCE_BYTES) * FENCE_BYTES;
    MemorySegment all = Arena.global().allocate(size + 2 * FENCE_BYTES, FENCE_BYTES);
    inside = all.asSlice(FENCE_BYTES, size);
    forbid(all.address());
    forbid(inside.address() + size);
  }

  MemorySegment atStart(long bytes) {
    return inside.asSlice(0, bytes);
  }

  MemorySegment atEnd(long bytes) {
    return inside.asSlice(inside.byteSize() - bytes);
  }

  @SuppressWarnings("restricted")
  private static void forbid(long address) throws Throwable {
    Linker linker = Linker.nativeLinker();
    int result =
        (int)
            linker
                .downcallHandle(
                    linker.defaultLookup().findOrThrow("mprotect"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT))
                .invokeExact(address, FENCE_BYTES, PROT_NONE);
    if (result != 0) {
      throw new AssertionError("mprotect failed");
    }
  }
}
