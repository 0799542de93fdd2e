package dev.tutti.transport.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tutti.memory.BlockPool;
import dev.tutti.memory.Raw;
import dev.tutti.memory.Span;
import dev.tutti.os.Stream;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The receiving half of a socket. Headers and short messages are read into an inbox. A long payload
 * goes from the kernel straight to its place, but for the part that came along with its header.
 */
final class Reader {
  /** The most to read past what is needed: a long payload there would be copied twice. */
  private static final long READ_AHEAD_BYTES = 17 << 10;

  /** Less than a socket's first receive buffer holds, so that the sender never stalls for it. */
  private static final int MAX_LOW_WATER_BYTES = 64 << 10;

  private final Stream stream;
  private final BlockPool pool;
  private final long capacity;
  private final long inbox;

  private long start;
  private long end;
  private int lowWater = 1;

  /** Whether the kernel may hold more. */
  private boolean readable = true;

  private @Nullable String ending;

  Reader(Stream stream, BlockPool pool, int capacity) {
    this.stream = stream;
    this.pool = pool;
    this.capacity = capacity;
    this.inbox = pool.take(capacity);
  }

  /** Asks not to be called readable until so many bytes, which are on their way, have come. */
  void awaitBytes(long bytes) {
    int wanted = Math.clamp(bytes, 1, MAX_LOW_WATER_BYTES);
    if (wanted != lowWater) {
      lowWater = wanted;
      stream.setLowWater(wanted);
    }
  }

  /** Why no more will come, or null. */
  @Nullable String ending() {
    return ending;
  }

  boolean mayHaveBytes() {
    return start < end || readable;
  }

  void noteReadable() {
    readable = true;
  }

  /**
   * The address of the next so many bytes, or 0 if they have not all come. It is valid until the
   * next call that reads.
   */
  long next(long bytes) {
    if (end - start < bytes) {
      compact();
      end += receive(inbox + end, Math.min(capacity - end, bytes - end + READ_AHEAD_BYTES));
    }
    return end - start < bytes ? 0 : inbox + start;
  }

  void skip(long bytes) {
    start += bytes;
  }

  /** Moves up to so many bytes into a span, and returns how many. */
  long take(Span to, long offset, long bytes) {
    if (start == end) {
      if (to.isShared()) {
        return receive(to.start() + offset, bytes);
      }
      start = 0;
      end = receive(inbox, Math.min(capacity, bytes));
    }
    long n = Math.min(bytes, end - start);
    if (n > 0) {
      to.write(inbox + start, offset, n);
    }
    start += n;
    return n;
  }

  /** Drops all that has come. */
  void discard() {
    start = end;
    while (receive(inbox, capacity) > 0) {}
  }

  void close() {
    pool.give(inbox, capacity);
  }

  private void compact() {
    if (start > 0 && start < end) {
      MemorySegment.copy(Raw.ALL, JAVA_BYTE, inbox + start, Raw.ALL, JAVA_BYTE, inbox, end - start);
    }
    end -= start;
    start = 0;
  }

  private long receive(long address, long bytes) {
    int result = ending == null ? stream.receive(address, bytes) : 0;
    readable = result == bytes;
    if (result > 0) {
      awaitBytes(1);
    } else if (result < 0) {
      ending = Stream.describe(result);
      return 0;
    }
    return result;
  }
}
