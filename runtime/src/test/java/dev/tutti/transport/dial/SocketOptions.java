package dev.tutti.transport.dial;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** What the kernel says of a socket. */
record SocketOptions(boolean noDelay, boolean keepAlive, int idleSeconds) {
  static SocketOptions read(int descriptor) {
    return new SocketOptions(
        get(descriptor, 6, 1) == 1, get(descriptor, 1, 9) == 1, get(descriptor, 6, 4));
  }

  @SuppressWarnings("restricted")
  private static int get(int descriptor, int level, int option) {
    Linker linker = Linker.nativeLinker();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = arena.allocate(JAVA_INT);
      linker
          .downcallHandle(
              linker.defaultLookup().findOrThrow("getsockopt"),
              FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, ADDRESS))
          .invokeExact(descriptor, level, option, value, arena.allocateFrom(JAVA_INT, 4));
      return value.get(JAVA_INT, 0);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }
}
