package dev.tutti.transport.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.memory.Raw;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What ranks say about themselves. One receive takes these from all senders, so they need no link
 * and wait behind no unread frame.
 *
 * <pre>
 * 0  int  the sender
 * 4  int  the kind
 * 8       UTF-8 text
 * </pre>
 */
final class Notices {
  enum Kind {
    /** Has opened its link to the reader. */
    HELLO,
    /** Starts no further send or receive. */
    LEFT,
    /** Takes nothing more either. */
    CLOSED,
    /** The job has failed, for the cause in the text. */
    FAILED
  }

  record Notice(int sender, Kind kind, String text) {}

  /** A kind travels as its place in this list. */
  private static final List<Kind> KINDS = List.of(Kind.values());

  private static final long KIND = 4;
  private static final int TEXT = 8;

  /** A longer text is cut. This much travels in one packet on every lane. */
  private static final int MAX_BYTES = 4096;

  private final Worker worker;
  private final Inlet inlet;
  private final long block;

  Notices(Worker worker) {
    this.worker = worker;
    block = worker.pool.take(MAX_BYTES);
    inlet = new Inlet(worker, Wire.NOTICES, block, MAX_BYTES);
  }

  void send(Endpoint to, Notice notice) {
    byte[] text = notice.text().getBytes(UTF_8);
    int bytes = Math.min(TEXT + text.length, MAX_BYTES);
    long copy = worker.pool.take(bytes);
    Raw.putInt(copy, notice.sender());
    Raw.putInt(copy + KIND, KINDS.indexOf(notice.kind()));
    MemorySegment.copy(text, 0, Raw.ALL, JAVA_BYTE, copy + TEXT, bytes - TEXT);
    to.send(Wire.NOTICES, copy, bytes);
  }

  /** The next notice, or null. */
  @Nullable Notice next(int ranks) throws ProtocolException {
    int status;
    do {
      status = inlet.next();
    } while (status < Abi.OK && status != Abi.TRUNCATED); // Its sender was lost half-way.
    if (status == Abi.IN_PROGRESS) {
      return null;
    }
    long bytes = worker.receivedBytes();
    int sender = Raw.getInt(block);
    int kind = Raw.getInt(block + KIND);
    boolean known = sender >= 0 && sender < ranks && kind >= 0 && kind < KINDS.size();
    if (status != Abi.OK || bytes < TEXT || !known) {
      throw new ProtocolException("a malformed notice of " + bytes + " bytes");
    }
    byte[] text = Raw.ALL.asSlice(block + TEXT, bytes - TEXT).toArray(JAVA_BYTE);
    return new Notice(sender, KINDS.get(kind), new String(text, UTF_8));
  }

  /** Follows the end of the worker. */
  void free() {
    worker.pool.give(block, MAX_BYTES);
  }
}
