package dev.tutti.transport.tcp;

import dev.tutti.memory.BlockPool;
import dev.tutti.memory.Raw;
import dev.tutti.memory.SharedHeap;
import dev.tutti.memory.Span;
import dev.tutti.os.Stream;
import java.util.function.Consumer;

/**
 * The sending half of a socket. It takes a packet whole: what the kernel has no room for is copied
 * to a queue, so a half-written packet never depends on a buffer or a thread of the program. Credit
 * bounds that queue.
 */
final class Writer {
  /** Up to here, copying a payload behind its header costs less than a gathering write. */
  private static final long COPIED_BYTES = 2 << 10;

  /** Private data is copied and sent in pieces that stay in the second-level cache. */
  private static final long PIECE_BYTES = 128 << 10;

  private static final long USUAL_CAPACITY = 4 << 10;

  private final Stream stream;
  private final BlockPool pool;
  private final Consumer<String> onFault;

  private long queue;
  private long capacity = USUAL_CAPACITY;
  private long start;
  private long end;
  private long written;
  private boolean broken;

  /** {@code onFault} hears of an error that the reading half will not meet. */
  Writer(Stream stream, BlockPool pool, Consumer<String> onFault) {
    this.onFault = onFault;
    this.stream = stream;
    this.pool = pool;
    this.queue = pool.take(capacity);
  }

  /** How many bytes the kernel has taken so far. */
  long written() {
    return written;
  }

  long queued() {
    return end - start;
  }

  /** Whether the peer is gone, so that all bytes are dropped. The reader finds out why. */
  boolean isBroken() {
    return broken;
  }

  /** Appends so many bytes, and returns their address for the caller to fill at once. */
  long append(long bytes) {
    if (end + bytes > capacity) {
      moveTo(Math.max(capacity, Long.highestOneBit(2 * (queued() + bytes) - 1)));
    }
    end += bytes;
    return queue + end - bytes;
  }

  /** Sends the header just appended, and a payload. If {@code lent}, the kernel makes no copy. */
  void send(Span data, long offset, long bytes, boolean lent) {
    long done = 0;
    if (data.isShared() && bytes > COPIED_BYTES) {
      done = lent ? lend(data.start() + offset, bytes) : gather(data.start() + offset, bytes);
      if (done < bytes && !broken) {
        data.read(offset + done, append(bytes - done), bytes - done);
      }
      return;
    }
    do {
      long piece = Math.min(PIECE_BYTES, bytes - done);
      if (piece > 0) {
        data.read(offset + done, append(piece), piece);
      }
      done += piece;
      flush(done < bytes);
    } while (done < bytes);
  }

  /** Writes what the kernel takes, and returns whether that was all. */
  boolean flush() {
    return flush(false);
  }

  void close() {
    pool.give(queue, capacity);
  }

  private boolean flush(boolean more) {
    if (start < end) {
      dequeue(count(broken ? 0 : stream.send(queue + start, queued(), more)));
    }
    return start == end;
  }

  private long gather(long address, long bytes) {
    long ahead = queued();
    long sent = count(stream.send(queue + start, ahead, address, bytes));
    dequeue(Math.min(ahead, sent));
    return Math.max(0, sent - ahead);
  }

  private long lend(long address, long bytes) {
    return flush(true)
        ? count(stream.lend(SharedHeap.file(), SharedHeap.offsetOf(address), bytes))
        : 0;
  }

  private long count(int result) {
    if (result < 0 && !broken) {
      broken = true;
      if (!Stream.isLoss(result)) {
        onFault.accept(Stream.describe(result));
      }
    }
    written += Math.max(0, result);
    return Math.max(0, result);
  }

  private void dequeue(long bytes) {
    start += bytes;
    if (start == end || broken) {
      start = 0;
      end = 0;
      if (capacity > USUAL_CAPACITY) {
        moveTo(USUAL_CAPACITY);
      }
    }
  }

  private void moveTo(long newCapacity) {
    long moved = pool.take(newCapacity);
    Raw.copy(queue + start, moved, queued());
    pool.give(queue, capacity);
    queue = moved;
    capacity = newCapacity;
    end -= start;
    start = 0;
  }
}
