package dev.tutti.transport.ucx;

import dev.tutti.memory.Raw;
import dev.tutti.memory.Span;
import dev.tutti.transport.Frame;

/**
 * The messages between two ranks. Each receive names one whole UCX tag, so UCX finds it by hash.
 *
 * <pre>
 * stream   2 bits  \
 * sender  30 bits   | the tag      FRAMES   a header and what follows it, in order
 * offer   32 bits  /               PIECES   the data of one offer, in order
 *                                  REQUEST  nothing: the receiver asks for a held offer's pieces
 *                                  NOTICES  see {@link Notices}; one tag for all senders
 *
 * header   0  6 bytes  channel
 *          6  byte     kind, and a bit that throttles the reader
 *          7  byte     credits: how many more frames the writer has consumed
 *          8  long     signature
 *         16  int      tag
 *         20           a MESSAGE's payload, an OFFER's terms, or nothing after CREDIT
 *
 * terms    0  long     the length of the message
 *          8  int      the number of the offer
 *         12  int      whether the pieces are STAGED, and whether they are HELD until requested
 * </pre>
 *
 * <p>With 8 bytes of payload, a header just fills the first cache line of a cell in UCX's
 * shared-memory queues.
 */
final class Wire {
  static final int HEADER_BYTES = 20;
  static final int TERMS_BYTES = 16;

  /** Up to here, copying through UCX's buffers costs less than a rendezvous. */
  static final int MAX_PAYLOAD_BYTES = 8 << 10;

  /** The frames that may be sent and not yet consumed, which bounds what UCX keeps for a link. */
  static final int WINDOW = 64;

  static final int MESSAGE = 1;
  static final int OFFER = 2;
  static final int CREDIT = 3;

  static final int STAGED = 1;
  static final int HELD = 2;

  static final long NOTICES = 0;
  private static final long FRAMES = 1L << 62;
  private static final long PIECES = 2L << 62;
  private static final long REQUEST = 3L << 62;

  /** Long enough to hide a rendezvous, and short enough for a receiver to stage. */
  private static final long PIECE_BYTES = 512 << 10;

  /** A piece that is copied before it is sent should still be in cache then. */
  private static final long STAGED_PIECE_BYTES = 128 << 10;

  private static final int KIND_SHIFT = 48;
  private static final int KIND_MASK = 0x7f;
  private static final long THROTTLE = 1L << 55;
  private static final int CREDITS_SHIFT = 56;
  private static final long SIGNATURE = 8;
  private static final long TAG = 16;
  private static final long NUMBER = 8;
  private static final long MANNER = 12;

  private Wire() {}

  static long framesTag(int sender) {
    return FRAMES | (long) sender << Integer.SIZE;
  }

  static long piecesTag(int sender, int offer) {
    return PIECES | (long) sender << Integer.SIZE | Integer.toUnsignedLong(offer);
  }

  static long requestTag(int receiver, int offer) {
    return REQUEST | (long) receiver << Integer.SIZE | Integer.toUnsignedLong(offer);
  }

  static void writeHeader(
      long header, int kind, boolean throttle, int credits, long channel, int tag, long signature) {
    long flow = (throttle ? THROTTLE : 0) | (long) credits << CREDITS_SHIFT;
    Raw.putLong(header, channel | (long) kind << KIND_SHIFT | flow);
    Raw.putLong(header + SIGNATURE, signature);
    Raw.putInt(header + TAG, tag);
  }

  static void writeTerms(long header, long bytes, int number, int manner) {
    long terms = header + HEADER_BYTES;
    Raw.putLong(terms, bytes);
    Raw.putInt(terms + NUMBER, number);
    Raw.putInt(terms + MANNER, manner);
  }

  static int kind(long header) {
    return (int) (Raw.getLong(header) >>> KIND_SHIFT) & KIND_MASK;
  }

  static boolean throttles(long header) {
    return (Raw.getLong(header) & THROTTLE) != 0;
  }

  static int credits(long header) {
    return (int) (Raw.getLong(header) >>> CREDITS_SHIFT);
  }

  /** Whether so many bytes, received at {@code header}, are something that a rank would send. */
  static boolean isValid(long header, long length) {
    long rest = length - HEADER_BYTES;
    long terms = header + HEADER_BYTES;
    return switch (kind(header)) {
      case MESSAGE -> rest >= 0 && rest <= MAX_PAYLOAD_BYTES;
      case OFFER ->
          rest == TERMS_BYTES
              && Long.compareUnsigned(Raw.getLong(terms), Span.MAX_BYTES) <= 0
              && (Raw.getInt(terms + MANNER) & ~(STAGED | HELD)) == 0;
      case CREDIT -> rest == 0;
      default -> false;
    };
  }

  /** Writes the frame for a valid message or offer. An offer's body is its terms. */
  static void toFrame(long header, long length, long frame) {
    long channel = Raw.getLong(header) & ((1L << KIND_SHIFT) - 1);
    int tag = Raw.getInt(header + TAG);
    long signature = Raw.getLong(header + SIGNATURE);
    long rest = header + HEADER_BYTES;
    long bytes = length - HEADER_BYTES;
    if (kind(header) == OFFER) {
      Frame.writeOffer(frame, channel, tag, signature, Raw.getLong(rest));
    } else {
      Frame.write(frame, channel, tag, signature, bytes);
    }
    if (bytes > Frame.INLINE_BYTES) {
      Frame.pointAt(frame, rest);
    } else {
      Raw.copy(rest, Frame.body(frame), bytes);
    }
  }

  static int number(long offer) {
    return Raw.getInt(Frame.body(offer) + NUMBER);
  }

  static int manner(long offer) {
    return Raw.getInt(Frame.body(offer) + MANNER);
  }

  static long pieceBytes(int manner) {
    return (manner & STAGED) != 0 ? STAGED_PIECE_BYTES : PIECE_BYTES;
  }

  /** An empty message has one piece, so that its sender too learns when it is taken. */
  static long pieces(long bytes, int manner) {
    return Math.max(1, Math.ceilDiv(bytes, pieceBytes(manner)));
  }
}
