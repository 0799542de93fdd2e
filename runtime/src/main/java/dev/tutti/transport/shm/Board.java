package dev.tutti.transport.shm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.memory.Raw;
import dev.tutti.memory.SharedSegment;
import dev.tutti.os.MemoryFile;
import org.jspecify.annotations.Nullable;

/**
 * The layout of the segment that the ranks of a host share for one job. It is sparse: a ring takes
 * memory only once its pair has talked.
 *
 * <pre>
 * header          128  int   failure: 0 none, 1 being written, 2 readable
 *                 256  text  its cause, in UTF-8, ended by a zero
 * a desk a rank     0  int   its {@link Doorbell}
 *                   4  int   1 once it has left the job
 *                 128  bits  the ranks that have opened a link to it
 * a {@link Ring} for each receiver and sender
 * the {@link Trays} of each pair of ranks
 * </pre>
 */
record Board(long address, int ranks) {
  private static final long FAILURE = SharedSegment.HEADER_BYTES;
  private static final long CAUSE = FAILURE + 128;
  private static final int MAX_CAUSE_CHARS = 1024;
  private static final long DESKS = MemoryFile.PAGE;
  private static final long LEFT = 4;
  private static final long CALLERS = 128;
  private static final int WRITING = 1;
  private static final int READABLE = 2;

  static long bytes(int ranks) {
    return new Board(0, ranks).trays(0, ranks);
  }

  long doorbell(int rank) {
    return desk(rank);
  }

  /** The address of the ring from one rank to another. */
  long ring(int sender, int receiver) {
    return desk(ranks) + ((long) receiver * ranks + sender) * Ring.bytes(ranks);
  }

  /** The address of a pair's trays, which is the same from both sides. */
  long trays(int rank, int peer) {
    long higher = Math.max(rank, peer);
    long pair = higher * (higher + 1) / 2 + Math.min(rank, peer);
    long first = (ring(0, ranks) + MemoryFile.PAGE - 1) & -MemoryFile.PAGE;
    return first + pair * Trays.COUNT * Trays.bytes(ranks);
  }

  void markLeft(int rank) {
    Raw.releaseInt(desk(rank) + LEFT, 1);
  }

  boolean hasLeft(int rank) {
    return Raw.acquireInt(desk(rank) + LEFT) != 0;
  }

  /** Notes that a caller has opened its link to a rank. Once only for each pair. */
  void call(int caller, int rank) {
    Raw.getAndAddLong(callers(rank, caller / Long.SIZE), 1L << caller);
  }

  /** Takes one of the notes left by {@link #call}, and returns its caller, or -1. */
  int takeCaller(int rank) {
    for (int word = 0; word * Long.SIZE < ranks; word++) {
      long bits = Raw.acquireLong(callers(rank, word));
      if (bits != 0) {
        Raw.getAndAddLong(callers(rank, word), -Long.lowestOneBit(bits));
        return word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return -1;
  }

  void fail(String cause) {
    if (Raw.compareAndSetInt(address + FAILURE, 0, WRITING)) {
      String text = cause.substring(0, Math.min(cause.length(), MAX_CAUSE_CHARS));
      Raw.ALL.setString(address + CAUSE, text, UTF_8);
      Raw.releaseInt(address + FAILURE, READABLE);
    }
  }

  @Nullable String failure() {
    return Raw.acquireInt(address + FAILURE) == READABLE
        ? Raw.ALL.getString(address + CAUSE, UTF_8)
        : null;
  }

  private long callers(int rank, int word) {
    return desk(rank) + CALLERS + (long) word * Long.BYTES;
  }

  private long desk(int rank) {
    long callerBytes = Math.ceilDiv(ranks, 128 * Byte.SIZE) * 128L;
    return address + DESKS + rank * (CALLERS + callerBytes);
  }
}
