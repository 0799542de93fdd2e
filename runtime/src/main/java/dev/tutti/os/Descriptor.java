package dev.tutti.os;

import java.lang.foreign.MemorySegment;

/** What all file descriptors have in common. */
public final class Descriptor {
  private static final MemorySegment CLOSE = Libc.function("close");

  private Descriptor() {}

  public static void close(int descriptor) {
    Libc.call(CLOSE, descriptor, 0, 0, 0, 0);
  }
}
