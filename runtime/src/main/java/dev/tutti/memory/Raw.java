package dev.tutti.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.tutti.os.Memcpy;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Access by address, for memory that the runtime itself has mapped. One constant segment covers the
 * address space, so the JIT folds its checks away.
 */
public final class Raw {
  /** All of memory. An offset in it is an address. */
  @SuppressWarnings("restricted")
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();
  private static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();

  private static final VarHandle PLAIN_INT =
      JAVA_INT_UNALIGNED.varHandle().withInvokeExactBehavior();
  private static final VarHandle PLAIN_LONG =
      JAVA_LONG_UNALIGNED.varHandle().withInvokeExactBehavior();

  /**
   * Between these lengths the C library copies with string instructions, which write whole lines
   * without reading them first. That pays in cache; past it the JVM's own loop is faster.
   */
  private static final long MIN_MEMCPY_BYTES = 4 << 10;

  private static final long MAX_MEMCPY_BYTES = 256 << 10;

  private Raw() {}

  public static int getInt(long address) {
    return (int) PLAIN_INT.get(ALL, address);
  }

  public static void putInt(long address, int value) {
    PLAIN_INT.set(ALL, address, value);
  }

  public static long getLong(long address) {
    return (long) PLAIN_LONG.get(ALL, address);
  }

  public static void putLong(long address, long value) {
    PLAIN_LONG.set(ALL, address, value);
  }

  public static int acquireInt(long address) {
    return (int) INT.getAcquire(ALL, address);
  }

  public static void releaseInt(long address, int value) {
    INT.setRelease(ALL, address, value);
  }

  public static long acquireLong(long address) {
    return (long) LONG.getAcquire(ALL, address);
  }

  public static void releaseLong(long address, long value) {
    LONG.setRelease(ALL, address, value);
  }

  public static boolean compareAndSetInt(long address, int expected, int value) {
    return (boolean) INT.compareAndSet(ALL, address, expected, value);
  }

  public static boolean compareAndSetLong(long address, long expected, long value) {
    return (boolean) LONG.compareAndSet(ALL, address, expected, value);
  }

  public static long getAndAddLong(long address, long delta) {
    return (long) LONG.getAndAdd(ALL, address, delta);
  }

  /** Copies between two ranges that do not overlap. */
  public static void copy(long from, long to, long bytes) {
    if (bytes == Long.BYTES) {
      putLong(to, getLong(from));
    } else if (bytes >= MIN_MEMCPY_BYTES && bytes <= MAX_MEMCPY_BYTES) {
      Memcpy.copy(from, to, bytes);
    } else {
      MemorySegment.copy(ALL, JAVA_BYTE, from, ALL, JAVA_BYTE, to, bytes);
    }
  }
}
