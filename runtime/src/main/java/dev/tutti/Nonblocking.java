package dev.tutti;

import static dev.tutti.Buffers.RECEIVE;
import static dev.tutti.Buffers.SEND;
import static dev.tutti.Buffers.count;
import static dev.tutti.Buffers.memory;
import static dev.tutti.Buffers.width;

import dev.tutti.team.Team;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a {@link Communicator} that return at once, with a {@link Request}. Each means the
 * same as the blocking call of its name, and takes the same buffers, arrays included.
 */
public final class Nonblocking {
  private final Team team;
  private final CollectiveCalls calls;

  Nonblocking(Team team, CollectiveCalls calls) {
    this.team = team;
    this.calls = calls;
  }

  public Request send(Object data, int to, int tag) {
    return send(data, to, tag, false);
  }

  public Request sendSynchronous(Object data, int to, int tag) {
    return send(data, to, tag, true);
  }

  public Request receive(Object data, int from, int tag) {
    long count = count(data, RECEIVE);
    return new Request(
        team.messages().startReceive(memory(data), count, width(data, RECEIVE), from, tag));
  }

  public Request barrier() {
    return new Request(calls.barrier().start());
  }

  public Request broadcast(Object data, int root) {
    return new Request(calls.broadcast(data, root).start());
  }

  public Request reduce(Object send, @Nullable Object receive, Op op, int root) {
    return new Request(calls.reduce(send, receive, op, root).start());
  }

  public Request allReduce(Object data, Op op) {
    return allReduce(data, data, op);
  }

  public Request allReduce(Object send, Object receive, Op op) {
    return new Request(calls.allReduce(send, receive, op).start());
  }

  public Request reduceScatter(Object send, Object receive, Op op) {
    return new Request(calls.reduceScatter(send, receive, op).start());
  }

  public Request reduceScatter(Object send, long[] counts, Object receive, Op op) {
    return new Request(calls.reduceScatter(send, counts, receive, op).start());
  }

  public Request scan(Object send, Object receive, Op op) {
    return new Request(calls.scan(send, receive, op).start());
  }

  public Request exclusiveScan(Object send, @Nullable Object receive, Op op) {
    return new Request(calls.exclusiveScan(send, receive, op).start());
  }

  public Request gather(Object send, @Nullable Object receive, int root) {
    return new Request(calls.gather(send, receive, root).start());
  }

  public Request gather(
      Object send,
      @Nullable Object receive,
      long @Nullable [] counts,
      long @Nullable [] offsets,
      int root) {
    return new Request(calls.gather(send, receive, counts, offsets, root).start());
  }

  public Request scatter(@Nullable Object send, Object receive, int root) {
    return new Request(calls.scatter(send, receive, root).start());
  }

  public Request scatter(
      @Nullable Object send,
      long @Nullable [] counts,
      long @Nullable [] offsets,
      Object receive,
      int root) {
    return new Request(calls.scatter(send, counts, offsets, receive, root).start());
  }

  public Request allGather(Object send, Object receive) {
    return new Request(calls.allGather(send, receive).start());
  }

  public Request allGather(Object send, Object receive, long[] counts, long @Nullable [] offsets) {
    return new Request(calls.allGather(send, receive, counts, offsets).start());
  }

  public Request allToAll(Object send, Object receive) {
    return new Request(calls.allToAll(send, receive).start());
  }

  public Request allToAll(
      Object send,
      long[] sendCounts,
      long @Nullable [] sendOffsets,
      Object receive,
      long[] receiveCounts,
      long @Nullable [] receiveOffsets) {
    return new Request(
        calls
            .allToAll(send, sendCounts, sendOffsets, receive, receiveCounts, receiveOffsets)
            .start());
  }

  private Request send(Object data, int to, int tag, boolean synchronous) {
    long count = count(data, SEND);
    return new Request(
        team.messages().startSend(memory(data), count, width(data, SEND), to, tag, synchronous));
  }
}
