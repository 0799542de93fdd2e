package dev.tutti;

import static dev.tutti.Buffers.RECEIVE;
import static dev.tutti.Buffers.SEND;
import static dev.tutti.Buffers.count;
import static dev.tutti.Buffers.memory;
import static dev.tutti.Buffers.width;

import dev.tutti.TuttiException.Reason;
import dev.tutti.arithmetic.Reduction;
import dev.tutti.plan.Run;
import dev.tutti.team.Collectives;
import dev.tutti.team.Team;
import org.jspecify.annotations.Nullable;

/**
 * Derives the counts and types of a collective from its buffers. The blocking and the nonblocking
 * form of each call both come here.
 */
record CollectiveCalls(Team team) {
  Run barrier() {
    return team.collectives().barrier();
  }

  Run broadcast(Object data, int root) {
    String role = "the buffer";
    return team.collectives().broadcast(memory(data), count(data, role), width(data, role), root);
  }

  Run reduce(Object send, @Nullable Object receive, Op op, int root) {
    Reduction by = reduction(send, root == team.rank() ? receive : null, op);
    return team.collectives()
        .reduce(memory(send), memory(receive), items(send, SEND, by), by, root);
  }

  Run allReduce(Object send, Object receive, Op op) {
    Reduction by = reduction(send, receive, op);
    return team.collectives().allReduce(memory(send), memory(receive), items(send, SEND, by), by);
  }

  Run scan(Object send, Object receive, Op op) {
    Reduction by = reduction(send, receive, op);
    return team.collectives().scan(memory(send), memory(receive), items(send, SEND, by), by);
  }

  Run exclusiveScan(Object send, @Nullable Object receive, Op op) {
    Reduction by = reduction(send, receive, op);
    return team.collectives().exscan(memory(send), memory(receive), items(send, SEND, by), by);
  }

  Run reduceScatter(Object send, Object receive, Op op) {
    Reduction by = reduction(send, receive, op);
    long block = perRank(items(send, SEND, by), SEND);
    return team.collectives().reduceScatter(memory(send), memory(receive), block, by);
  }

  Run reduceScatter(Object send, long[] counts, Object receive, Op op) {
    Reduction by = reduction(send, receive, op);
    return team.collectives().reduceScatterv(memory(send), memory(receive), counts, by);
  }

  Run gather(Object send, @Nullable Object receive, int root) {
    long count = count(send, SEND);
    int width = sharedWidth(send, root == team.rank() ? receive : null, send);
    return team.collectives()
        .gather(memory(send), count, width, memory(receive), count, width, root);
  }

  Run gather(
      Object send,
      @Nullable Object receive,
      long @Nullable [] counts,
      long @Nullable [] offsets,
      int root) {
    Object used = root == team.rank() ? receive : null;
    int width = sharedWidth(send, used, send);
    return team.collectives()
        .gatherv(
            memory(send), count(send, SEND), width, memory(used), counts, offsets, width, root);
  }

  Run scatter(@Nullable Object send, Object receive, int root) {
    long count = count(receive, RECEIVE);
    int width = sharedWidth(root == team.rank() ? send : null, receive, receive);
    return team.collectives()
        .scatter(memory(send), count, width, memory(receive), count, width, root);
  }

  Run scatter(
      @Nullable Object send,
      long @Nullable [] counts,
      long @Nullable [] offsets,
      Object receive,
      int root) {
    long count = count(receive, RECEIVE);
    int width = sharedWidth(root == team.rank() ? send : null, receive, receive);
    return team.collectives()
        .scatterv(memory(send), counts, offsets, width, memory(receive), count, width, root);
  }

  Run allGather(Object send, Object receive) {
    int width = sharedWidth(send, receive, send);
    Collectives collectives = team.collectives();
    if (isSame(send, receive)) {
      long block = perRank(count(receive, RECEIVE), RECEIVE);
      return collectives.allGather(Collectives.IN_PLACE, 0, 0, memory(receive), block, width);
    }
    long count = count(send, SEND);
    return collectives.allGather(memory(send), count, width, memory(receive), count, width);
  }

  Run allGather(Object send, Object receive, long[] counts, long @Nullable [] offsets) {
    int width = sharedWidth(send, receive, send);
    Object in = isSame(send, receive) ? Collectives.IN_PLACE : memory(send);
    return team.collectives()
        .allGatherv(in, count(send, SEND), width, memory(receive), counts, offsets, width);
  }

  Run allToAll(Object send, Object receive) {
    int width = sharedWidth(send, receive, send);
    long block = perRank(count(send, SEND), SEND);
    return team.collectives().allToAll(memory(send), block, width, memory(receive), block, width);
  }

  Run allToAll(
      Object send,
      long[] sendCounts,
      long @Nullable [] sendOffsets,
      Object receive,
      long[] receiveCounts,
      long @Nullable [] receiveOffsets) {
    int width = sharedWidth(send, receive, send);
    return team.collectives()
        .allToAllv(
            memory(send),
            sendCounts,
            sendOffsets,
            width,
            memory(receive),
            receiveCounts,
            receiveOffsets,
            width);
  }

  private Reduction reduction(Object send, @Nullable Object receive, @Nullable Op op) {
    if (op == null) {
      throw new TuttiException(Reason.OPERATION, "the operation is null");
    }
    Buffers.checkSameType(send, receive);
    return op.on(Buffers.type(send, SEND), team.job().settings().exactSums());
  }

  private long perRank(long count, String role) {
    if (count % team.size() != 0) {
      throw new TuttiException(
          Reason.COUNT,
          "%s has %d elements, which do not divide among %d ranks"
              .formatted(role, count, team.size()));
    }
    return count / team.size();
  }

  /** The width that counts are in: that of the buffer which every rank must give. */
  private static int sharedWidth(@Nullable Object send, @Nullable Object receive, Object given) {
    Buffers.checkSameType(send, receive);
    return width(given, isSame(given, send) ? SEND : RECEIVE);
  }

  private static boolean isSame(Object buffer, @Nullable Object other) {
    return buffer == other;
  }

  /** How many of the things that a reduction combines are in a buffer. */
  private static long items(Object buffer, String role, Reduction by) {
    long count = count(buffer, role);
    int width = width(buffer, role);
    if (width == by.width()) {
      return count;
    }
    if (count * width % by.width() != 0) {
      throw new TuttiException(
          Reason.COUNT,
          "%s has %d bytes, which is no whole number of the operation's %d-byte items"
              .formatted(role, count * width, by.width()));
    }
    return count * width / by.width();
  }
}
