package dev.tutti.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Descriptors that one thread sleeps on, listed anew for each sleep. Any thread may wake it. See
 * poll(2), whose entries are these; the first is an eventfd.
 *
 * <pre>
 * 0            4               6                 8
 * | descriptor | events wanted | events returned |
 * </pre>
 */
public final class PollSet implements AutoCloseable {
  private static final int ENTRY_BYTES = 8;
  private static final int WANTED = 4;
  private static final int RETURNED = 6;
  private static final short POLLIN = 1;
  private static final short POLLOUT = 4;
  private static final int EFD_NONBLOCK_CLOEXEC = 0x80800;
  private static final int EINTR = 4;

  private static final MemorySegment POLL = Libc.function("poll");
  private static final MemorySegment RING = Libc.function("eventfd_write");
  private static final MemorySegment READ = Libc.function("eventfd_read");

  private final int bell;
  private final MemorySegment rings = Arena.ofAuto().allocate(Long.BYTES, Long.BYTES);
  private MemorySegment entries = Arena.ofAuto().allocate(ENTRY_BYTES, Integer.BYTES);
  private int size;
  private boolean closed;

  public PollSet() throws IOException {
    bell = (int) Libc.checked("eventfd", 0, EFD_NONBLOCK_CLOEXEC);
    clear();
  }

  public void clear() {
    size = 0;
    add(bell, false);
  }

  /** Watches a descriptor for room to write, or else for input. Returns its place in the set. */
  public int add(int descriptor, boolean writing) {
    long at = (long) size * ENTRY_BYTES;
    if (at == entries.byteSize()) {
      entries = Arena.ofAuto().allocate(2 * at, Integer.BYTES).copyFrom(entries);
    }
    entries.set(JAVA_INT, at, descriptor);
    entries.set(JAVA_SHORT, at + WANTED, writing ? POLLOUT : POLLIN);
    return size++;
  }

  /** Sleeps until a descriptor is ready, {@link #wake} is called, or the time has passed. */
  public void await(long millis) throws IOException {
    long timeout = millis > Integer.MAX_VALUE ? -1 : Math.max(millis, 0);
    int result = Libc.attempt(POLL, entries.address(), size, timeout, 0);
    if (result < 0 && result != -EINTR) {
      throw new IOException("poll: " + Libc.describe(-result));
    }
    if (isReady(0)) {
      Libc.call(READ, bell, rings.address(), 0, 0, 0);
    }
  }

  /** Whether the last sleep found the descriptor at a place ready, or failed. */
  public boolean isReady(int place) {
    return entries.get(JAVA_SHORT, (long) place * ENTRY_BYTES + RETURNED) != 0;
  }

  /** Ends the current sleep, or else the next. */
  public synchronized void wake() {
    if (!closed) {
      Libc.call(RING, bell, 1, 0, 0, 0);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      Descriptor.close(bell);
    }
  }
}
