package dev.tutti.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The kernel's random bytes. A first {@code SecureRandom} would cost a rank about 40 ms. */
public final class Entropy {
  private Entropy() {}

  /** Up to 256 bytes, which getrandom(2) gives in one piece. */
  public static byte[] bytes(int count) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(count);
      Libc.checked("getrandom", bytes.address(), count, 0);
      return bytes.toArray(JAVA_BYTE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
