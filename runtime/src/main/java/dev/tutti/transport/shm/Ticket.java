package dev.tutti.transport.shm;

import dev.tutti.memory.Raw;

/**
 * Where the two ends of an offered message tell each other how far they are. It lies in the
 * sender's heap. Its counters are never reset, which would cost a trip of the cache line: each
 * message counts from a base just past the last one's end.
 *
 * <pre>
 *   0  long  taken    by the receiver: bytes read; one more than the length means "finished"
 *   8  long  invited  by the receiver: 1 asks the sender to help, and publishes the next three
 *  16  long  target   the offset of the destination in the receiver's heap
 *  24  long  wanted   the bytes to copy there
 * 128  long  given    by the sender: bytes put in the pipe, or copied to the target
 * 256  long  claims   by both: the first unclaimed share, and above it the last one plus 1
 * </pre>
 */
final class Ticket {
  static final long BYTES = 384;

  /** What a claim returns when no share is left. */
  static final long NO_SHARE = -1;

  /** Long enough for the JVM to copy it past the cache, which a message this long would flush. */
  private static final long MAX_SHARE_BYTES = 4 << 20;

  private static final long INVITED = 8;
  private static final long TARGET = 16;
  private static final long WANTED = 24;
  private static final long GIVEN = 128;
  private static final long CLAIMS = 256;

  private Ticket() {}

  /** Prepares new memory for a first message with base 0. */
  static void initialise(long ticket) {
    Raw.putLong(ticket, 0);
    Raw.putLong(ticket + INVITED, 0);
    Raw.putLong(ticket + GIVEN, 0);
  }

  static long taken(long ticket, long base) {
    return Raw.acquireLong(ticket) - base;
  }

  static void setTaken(long ticket, long base, long bytes) {
    Raw.releaseLong(ticket, base + bytes);
  }

  /** The receiver's last access: the sender may then reuse the ticket and the data. */
  static void finish(long ticket, long base, long messageBytes) {
    setTaken(ticket, base, messageBytes + 1);
  }

  static long given(long ticket, long base) {
    return Math.max(0, Raw.acquireLong(ticket + GIVEN) - base);
  }

  static void setGiven(long ticket, long base, long bytes) {
    Raw.releaseLong(ticket + GIVEN, base + bytes);
  }

  /** What one side copies at a time when both work on a message: half, in whole cache lines. */
  static long shareBytes(long wanted) {
    return Math.min(Math.ceilDiv(wanted, 128) * 64, MAX_SHARE_BYTES);
  }

  static void invite(long ticket, long base, long target, long wanted) {
    Raw.putLong(ticket + CLAIMS, Math.ceilDiv(wanted, shareBytes(wanted)) << 32);
    Raw.putLong(ticket + TARGET, target);
    Raw.putLong(ticket + WANTED, wanted);
    Raw.releaseLong(ticket + INVITED, base + 1);
  }

  static boolean isInvited(long ticket, long base) {
    return Raw.acquireLong(ticket + INVITED) == base + 1;
  }

  static long target(long ticket) {
    return Raw.getLong(ticket + TARGET);
  }

  static long wanted(long ticket) {
    return Raw.getLong(ticket + WANTED);
  }

  /**
   * Claims a share and returns its offset. The two sides work from opposite ends, so that each
   * keeps to the same memory from one message to the next.
   */
  static long claim(long ticket, long shareBytes, boolean fromFront) {
    while (true) {
      long claims = Raw.acquireLong(ticket + CLAIMS);
      long first = claims & 0xFFFF_FFFFL;
      long end = claims >>> 32;
      if (first == end) {
        return NO_SHARE;
      }
      long rest = fromFront ? claims + 1 : claims - (1L << 32);
      if (Raw.compareAndSetLong(ticket + CLAIMS, claims, rest)) {
        return (fromFront ? first : end - 1) * shareBytes;
      }
    }
  }
}
