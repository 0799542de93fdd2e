package dev.tutti.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sleeping on a 32-bit word in shared memory, across processes. See futex(2). */
public final class Futex {
  /** The highest {@code patience}: 64 ms. */
  public static final int MAX_PATIENCE = 6;

  private static final MemorySegment SYSCALL = Libc.function("syscall");

  /** x86-64 has its own table of system calls; AArch64 and RISC-V share the generic one. */
  private static final long SYS_FUTEX = System.getProperty("os.arch").equals("amd64") ? 202 : 98;

  private static final long WAIT = 0;
  private static final long WAKE = 1;
  private static final long TIMESPEC_BYTES = 16;
  private static final long TIMEOUTS = timeouts();

  private Futex() {}

  /** Sleeps while the word holds {@code expected}, for at most 2^patience milliseconds. */
  public static void await(long word, int expected, int patience) {
    long timeout = TIMEOUTS + Math.min(patience, MAX_PATIENCE) * TIMESPEC_BYTES;
    Libc.call(SYSCALL, SYS_FUTEX, word, WAIT, expected, timeout);
  }

  /** Wakes every thread that sleeps on the word. */
  public static void wakeAll(long word) {
    Libc.call(SYSCALL, SYS_FUTEX, word, WAKE, Integer.MAX_VALUE, 0);
  }

  private static long timeouts() {
    MemorySegment table = Arena.global().allocate((MAX_PATIENCE + 1) * TIMESPEC_BYTES, Long.BYTES);
    for (int patience = 0; patience <= MAX_PATIENCE; patience++) {
      table.set(JAVA_LONG, patience * TIMESPEC_BYTES + Long.BYTES, 1_000_000L << patience);
    }
    return table.address();
  }
}
