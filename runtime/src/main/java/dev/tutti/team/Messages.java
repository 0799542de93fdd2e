package dev.tutti.team;

import static java.util.Objects.requireNonNull;

import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.engine.Engine;
import dev.tutti.engine.Group;
import dev.tutti.engine.Operation;
import dev.tutti.engine.Peer;
import dev.tutti.engine.Probe;
import dev.tutti.engine.Receive;
import dev.tutti.engine.Send;
import dev.tutti.memory.LibraryBuffers;
import dev.tutti.memory.Span;
import dev.tutti.transport.Delivery;
import dev.tutti.transport.Frame;
import org.jspecify.annotations.Nullable;

/** Point-to-point messages on one communicator. Thread-safe. */
public final class Messages {
  public static final int ANY_SOURCE = -1;
  public static final int ANY_TAG = Frame.ANY_TAG;

  static final String SEND_BUFFER = "the send buffer";
  static final String RECEIVE_BUFFER = "the receive buffer";

  private static final long NO_SIGNATURE = 0;

  private final Engine engine;
  private final Group group;
  private final long channel;

  /** What blocking calls use, unless another thread is waiting in it. */
  private final Send usualSend;

  private final Receive usualReceive;
  private boolean sendBusy;
  private boolean receiveBusy;

  Messages(Engine engine, Group group) {
    this.engine = engine;
    this.group = group;
    this.channel = group.messageChannel(group.rank());
    this.usualSend = new Send(engine);
    this.usualReceive = new Receive(engine, group);
  }

  /** Returns when the buffer may be reused; if synchronous, not before a receive has matched. */
  public void send(
      @Nullable Object buffer, long count, int width, int to, int tag, boolean synchronous) {
    checkDestination(to, tag);
    engine.enter();
    try {
      Send send = sendBusy ? new Send(engine) : usualSend;
      Span data = send.data();
      data.bind(buffer, count, width, false, SEND_BUFFER);
      if (!synchronous
          && peer(to).trySend(group.messageChannel(to), tag, NO_SIGNATURE, data, 0, data.bytes())) {
        data.clear();
      } else {
        launch(send, to, tag, synchronous);
        complete(send);
      }
    } finally {
      engine.exit();
    }
  }

  /** Starts a {@link #send}. */
  public Operation startSend(
      @Nullable Object buffer, long count, int width, int to, int tag, boolean synchronous) {
    checkDestination(to, tag);
    Send send = new Send(engine);
    send.data().bind(buffer, count, width, false, SEND_BUFFER);
    engine.enter();
    try {
      launch(send, to, tag, synchronous);
      send.leave();
      return send;
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    } finally {
      engine.exit();
    }
  }

  /**
   * Sends a copy, so that the buffer may be reused at once. The operation that it returns finishes
   * when the copy is no longer needed; nobody has to wait for it.
   */
  public Operation sendBuffered(@Nullable Object buffer, long count, int width, int to, int tag) {
    checkDestination(to, tag);
    Span data = new Span();
    data.bind(buffer, count, width, false, SEND_BUFFER);
    var copy = LibraryBuffers.allocate(data.bytes());
    data.read(0, copy.address(), data.bytes());
    Operation send = startSend(copy, count, width, to, tag, false);
    send.detach();
    return send;
  }

  /** Receives at most {@code count} elements. */
  public Status receive(@Nullable Object buffer, long count, int width, int from, int tag) {
    checkSource(from, tag);
    engine.enter();
    try {
      Receive receive = receiveBusy ? new Receive(engine, group) : usualReceive;
      receive.data().bind(buffer, count, width, true, RECEIVE_BUFFER);
      return complete(receive, from, tag);
    } finally {
      engine.exit();
    }
  }

  /** Starts a {@link #receive}. */
  public Operation startReceive(@Nullable Object buffer, long count, int width, int from, int tag) {
    checkSource(from, tag);
    Receive receive = new Receive(engine, group);
    receive.data().bind(buffer, count, width, true, RECEIVE_BUFFER);
    engine.enter();
    try {
      receive.start(source(from), channel, tag);
      return receive;
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    } finally {
      engine.exit();
    }
  }

  /** Sends and receives at once. If the two buffers overlap, the message is sent from a copy. */
  public Status exchange(
      @Nullable Object sendBuffer,
      long sendCount,
      int sendWidth,
      int to,
      int sendTag,
      @Nullable Object receiveBuffer,
      long receiveCount,
      int receiveWidth,
      int from,
      int receiveTag) {
    checkDestination(to, sendTag);
    checkSource(from, receiveTag);
    engine.enter();
    try {
      Send send = sendBusy ? new Send(engine) : usualSend;
      Receive receive = receiveBusy ? new Receive(engine, group) : usualReceive;
      Span data = send.data();
      data.bind(sendBuffer, sendCount, sendWidth, false, SEND_BUFFER);
      receive.data().bind(receiveBuffer, receiveCount, receiveWidth, true, RECEIVE_BUFFER);
      long bytes = data.bytes();
      long copy = data.distanceFrom(receive.data()) == Span.APART ? 0 : engine.pool().take(bytes);
      if (copy != 0) {
        data.read(0, copy, bytes);
        data.bindShared(copy, bytes);
      }
      launch(send, to, sendTag, false);
      send.accompany();
      sendBusy |= send == usualSend;
      try {
        return complete(receive, from, receiveTag);
      } finally {
        complete(send);
        if (copy != 0) {
          engine.pool().give(copy, bytes);
        }
      }
    } finally {
      engine.exit();
    }
  }

  /** The message that a receive would get now. With none, it waits for one or returns null. */
  public @Nullable Status probe(int from, int tag, boolean wait) {
    checkSource(from, tag);
    Probe probe;
    engine.enter();
    try {
      probe = new Probe(engine, group, source(from), channel, tag);
    } finally {
      engine.exit();
    }
    if (wait) {
      probe.await();
    }
    return wait || probe.test() ? probe.status() : null;
  }

  private void launch(Send send, int to, int tag, boolean synchronous) {
    Delivery delivery = synchronous ? Delivery.SYNCHRONOUS : Delivery.STANDARD;
    try {
      send.start(peer(to), group.messageChannel(to), tag, NO_SIGNATURE, delivery);
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    }
  }

  private void complete(Send send) {
    boolean usual = send == usualSend;
    sendBusy |= usual;
    try {
      send.complete();
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    }
    sendBusy &= !usual;
  }

  private Status complete(Receive receive, int from, int tag) {
    boolean usual = receive == usualReceive;
    receiveBusy |= usual;
    try {
      receive.complete(source(from), channel, tag);
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    }
    receiveBusy &= !usual;
    return requireNonNull(receive.status());
  }

  private Peer peer(int member) {
    return engine.peer(group.jobRank(member));
  }

  private @Nullable Peer source(int member) {
    return member == ANY_SOURCE ? null : peer(member);
  }

  private void checkDestination(int to, int tag) {
    group.check(to, Reason.RANK, "destination");
    checkTag(tag);
  }

  private void checkSource(int from, int tag) {
    if (from != ANY_SOURCE) {
      group.check(from, Reason.RANK, "source");
    }
    if (tag != ANY_TAG) {
      checkTag(tag);
    }
  }

  private static void checkTag(int tag) {
    if (tag < 0) {
      throw new TuttiException(Reason.TAG, "the tag is " + tag + ", but must be at least 0");
    }
  }
}
