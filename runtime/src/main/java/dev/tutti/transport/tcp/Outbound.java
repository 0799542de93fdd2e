package dev.tutti.transport.tcp;

import static java.util.Objects.requireNonNull;

import dev.tutti.memory.Span;
import dev.tutti.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** The sender's side of a pushed or offered message. It ends when the kernel has all of it. */
final class Outbound implements Transfer {
  /** An accepted message goes in packets of this size, so that others can pass between them. */
  private static final long CHUNK_BYTES = 512 << 10;

  private static final long UNACCEPTED = -1;

  private final Connection connection;
  private final int slot;

  private @Nullable Span data;
  private int receiverSlot;
  private long wanted;
  private long sent;
  private boolean lent;
  private boolean awaitsReceipt;

  /** Where in the stream its last packet ends. */
  private long mark;

  Outbound(Connection connection, int slot) {
    this.connection = connection;
    this.slot = slot;
  }

  void push(long channel, int tag, long signature, Span span, boolean lend) {
    begin(span, span.bytes(), lend);
    connection.header(Packet.PUSH, flags(), slot, wanted, channel, tag, signature);
    sendPayload(wanted);
  }

  void offer(long channel, int tag, long signature, Span span, boolean lend) {
    begin(span, UNACCEPTED, lend);
    connection.header(Packet.OFFER, flags(), slot, span.bytes(), channel, tag, signature);
    connection.flush();
  }

  void onAccept(int theirSlot, long bytes) {
    Malformed.unless(
        data != null && wanted == UNACCEPTED && bytes >= 0 && bytes <= data.bytes(),
        "a request for what was not offered");
    receiverSlot = theirSlot;
    wanted = bytes;
  }

  void onReceipt() {
    Malformed.unless(awaitsReceipt && sent == wanted, "a receipt for what was not sent");
    awaitsReceipt = false;
  }

  @Override
  public boolean advance() {
    if (wanted == UNACCEPTED || (awaitsReceipt && sent == wanted)) {
      connection.peek();
    }
    if (connection.flush() && sent < wanted) {
      long bytes = Math.min(CHUNK_BYTES, wanted - sent);
      connection.header(Packet.DATA, 0, receiverSlot, bytes, 0, 0, 0);
      sendPayload(bytes);
    }
    if (sent != wanted || awaitsReceipt || !connection.hasWritten(mark)) {
      return false;
    }
    data = null;
    connection.recycle(this);
    return true;
  }

  private void begin(Span span, long bytes, boolean lend) {
    data = span;
    wanted = bytes;
    sent = 0;
    lent = lend;
    awaitsReceipt = lend;
  }

  private int flags() {
    return lent ? Packet.LENT : 0;
  }

  private void sendPayload(long bytes) {
    mark = connection.payload(requireNonNull(data), sent, bytes, lent);
    sent += bytes;
  }
}
