package dev.tutti.transport.tcp;

import dev.tutti.memory.Raw;

/**
 * The header of everything that travels on a connection. Numbers are little-endian.
 *
 * <pre>
 *  0  short  kind
 *  2  short  flags
 *  4  int    slot          the sender's for a new message; otherwise the addressee's
 *  8  int    short credit  bytes of short messages that the addressee may send again
 * 12  int    push credit   the same for pushed messages
 * 16  long   bytes
 * 24  long   channel       \
 * 32  long   signature      | of a message. In an ACCEPT, the tag is the receiver's slot
 * 40  int    tag           /
 * 44         zeros, so that a payload is aligned as its header is
 * </pre>
 */
final class Packet {
  static final int BYTES = 48;

  /** A short message, whose bytes follow. */
  static final int MESSAGE = 1;

  /** A longer message, whose bytes follow. The receiver has promised room for them. */
  static final int PUSH = 2;

  /** A message whose bytes stay with the sender until an {@link #ACCEPT}. */
  static final int OFFER = 3;

  /** Asks for the first so many bytes of an offered message. */
  static final int ACCEPT = 4;

  /** The next bytes of an accepted message, which follow. */
  static final int DATA = 5;

  /** Says that all of a {@link #LENT} message has been read from the socket. */
  static final int RECEIPT = 6;

  /** Carries only the credits and flags that every packet has. */
  static final int STATE = 7;

  /** The sender starts no further send or receive. */
  static final int LEAVE = 8;

  /** The job has failed. The cause follows, in UTF-8. */
  static final int FAILURE = 9;

  /** The sender holds too many messages that it has not asked for. */
  static final int THROTTLING = 1;

  /** The kernel sends this message from its sender's buffer, and a {@link #RECEIPT} frees that. */
  static final int LENT = 2;

  private static final int FLAGS_SHIFT = 16;
  private static final long SLOT = 4;
  private static final long SHORT_CREDIT = 8;
  private static final long PUSH_CREDIT = 12;
  private static final long LENGTH = 16;
  private static final long CHANNEL = 24;
  private static final long SIGNATURE = 32;
  private static final long TAG = 40;

  private Packet() {}

  static void write(long packet, int kind, int flags, int slot, long bytes) {
    Raw.putInt(packet, kind | (flags << FLAGS_SHIFT));
    Raw.putInt(packet + SLOT, slot);
    Raw.putLong(packet + LENGTH, bytes);
  }

  static void writeCredits(long packet, int shortCredit, int pushCredit) {
    Raw.putInt(packet + SHORT_CREDIT, shortCredit);
    Raw.putInt(packet + PUSH_CREDIT, pushCredit);
  }

  static void writeEnvelope(long packet, long channel, int tag, long signature) {
    Raw.putLong(packet + CHANNEL, channel);
    Raw.putLong(packet + SIGNATURE, signature);
    Raw.putLong(packet + TAG, Integer.toUnsignedLong(tag));
  }

  static int kind(long packet) {
    return Raw.getInt(packet) & 0xFFFF;
  }

  static boolean has(long packet, int flag) {
    return ((Raw.getInt(packet) >>> FLAGS_SHIFT) & flag) != 0;
  }

  static int slot(long packet) {
    return Raw.getInt(packet + SLOT);
  }

  static int shortCredit(long packet) {
    return Raw.getInt(packet + SHORT_CREDIT);
  }

  static int pushCredit(long packet) {
    return Raw.getInt(packet + PUSH_CREDIT);
  }

  static long bytes(long packet) {
    return Raw.getLong(packet + LENGTH);
  }

  static long channel(long packet) {
    return Raw.getLong(packet + CHANNEL);
  }

  static long signature(long packet) {
    return Raw.getLong(packet + SIGNATURE);
  }

  static int tag(long packet) {
    return Raw.getInt(packet + TAG);
  }
}
