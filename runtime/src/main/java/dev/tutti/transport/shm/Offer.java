package dev.tutti.transport.shm;

import dev.tutti.memory.Raw;
import dev.tutti.transport.Frame;

/**
 * The body of a frame that offers a message. Offsets are in the sender's shared heap.
 *
 * <pre>
 *  0  long  the offset of the {@link Ticket}
 *  8  long  the ticket's base for this message
 * 16  long  the offset of the data
 * 24  long  0 if all the data lies there; else the size of the pipe that it flows through
 * </pre>
 */
final class Offer {
  private Offer() {}

  static void write(long frame, long ticket, long base, long data, long pipeBytes) {
    long body = Frame.body(frame);
    Raw.putLong(body, ticket);
    Raw.putLong(body + 8, base);
    Raw.putLong(body + 16, data);
    Raw.putLong(body + 24, pipeBytes);
  }

  static long ticket(long frame) {
    return Raw.getLong(Frame.body(frame));
  }

  static long base(long frame) {
    return Raw.getLong(Frame.body(frame) + 8);
  }

  static long data(long frame) {
    return Raw.getLong(Frame.body(frame) + 16);
  }

  static long pipeBytes(long frame) {
    return Raw.getLong(Frame.body(frame) + 24);
  }
}
