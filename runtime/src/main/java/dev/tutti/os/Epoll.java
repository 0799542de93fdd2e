package dev.tutti.os;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A set of descriptors to watch, each with a key. See epoll(7). One thread may change the set while
 * another waits.
 */
public final class Epoll implements AutoCloseable {
  public static final int READABLE = 1;
  public static final int WRITABLE = 4;

  /** Reports a descriptor once, and then not until it is changed. */
  public static final int ONCE = 1 << 30;

  public static final int FOREVER = -1;

  private static final MemorySegment CONTROL = Libc.function("epoll_ctl");
  private static final MemorySegment WAIT = Libc.function("epoll_wait");
  private static final int ADD = 1;
  private static final int REMOVE = 2;
  private static final int CHANGE = 3;
  private static final long CLOEXEC = 0x80000;

  /** Only x86-64 packs {@code struct epoll_event}. */
  private static final long KEY = System.getProperty("os.arch").equals("amd64") ? 4 : 8;

  private static final long EVENT_BYTES = KEY + Long.BYTES;
  private static final int MAX_EVENTS = 64;

  private final int descriptor;
  private final MemorySegment request = Arena.ofAuto().allocate(EVENT_BYTES, Long.BYTES);
  private final MemorySegment events =
      Arena.ofAuto().allocate(MAX_EVENTS * EVENT_BYTES, Long.BYTES);

  public Epoll() throws IOException {
    descriptor = (int) Libc.checked("epoll_create1", CLOEXEC);
  }

  /** A new descriptor that is always readable, with which one thread can end another's wait. */
  public static int openAlarm() throws IOException {
    return (int) Libc.checked("eventfd", 1, CLOEXEC);
  }

  /** The set's own descriptor, which is readable while any member is ready. */
  public int descriptor() {
    return descriptor;
  }

  public void add(int member, int interest, int key) {
    control(ADD, member, interest, key);
  }

  public void change(int member, int interest, int key) {
    control(CHANGE, member, interest, key);
  }

  public void remove(int member) {
    control(REMOVE, member, 0, 0);
  }

  /** Returns how many members are ready, which is none if a signal came first. */
  public int await(int milliseconds) {
    return Math.max(0, Libc.attempt(WAIT, descriptor, events.address(), MAX_EVENTS, milliseconds));
  }

  /** The key of one of the members that the last {@link #await} counted. */
  public int key(int index) {
    return events.get(JAVA_INT_UNALIGNED, index * EVENT_BYTES + KEY);
  }

  @Override
  public void close() {
    Descriptor.close(descriptor);
  }

  private void control(int operation, int member, int interest, int key) {
    request.set(JAVA_INT_UNALIGNED, 0, interest);
    request.set(JAVA_INT_UNALIGNED, KEY, key);
    int result = Libc.attempt(CONTROL, descriptor, operation, member, request.address());
    if (result < 0) {
      throw new UncheckedIOException(new IOException("epoll_ctl: " + Libc.describe(-result)));
    }
  }
}
