package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tutti.TuttiException.Reason;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArgumentsTest {
  record Mistake(Reason reason, String message, Consumer<Communicator> call) {
    @Override
    public String toString() {
      return message;
    }
  }

  private static MemorySegment closed() {
    try (Arena arena = Arena.ofConfined()) {
      return arena.allocate(8);
    }
  }

  static Stream<Mistake> mistakes() {
    int[] two = new int[2];
    long[] ones = {1, 1};
    return Stream.of(
        new Mistake(Reason.OPERATION, "the operation is null", w -> w.allReduce(two, null)),
        new Mistake(
            Reason.RANK,
            "the destination is 2, but the communicator has ranks 0 to 1",
            w -> w.send(two, 2, 0)),
        new Mistake(
            Reason.RANK,
            "the source is -5, but the communicator has ranks 0 to 1",
            w -> w.receive(two, -5, 0)),
        new Mistake(
            Reason.ROOT,
            "the root is 9, but the communicator has ranks 0 to 1",
            w -> w.broadcast(two, 9)),
        new Mistake(
            Reason.TAG,
            "the tag is -1, but must be at least 0",
            w -> w.nonblocking().send(two, 0, -1)),
        new Mistake(
            Reason.COUNT,
            "the receive buffer holds 1 elements, but the count needs 2",
            w -> w.allReduce(two, new int[1], Op.SUM)),
        new Mistake(
            Reason.COUNT,
            "the receive buffer holds 3 elements, but the count needs 4",
            w -> w.allGather(two, new int[3])),
        new Mistake(
            Reason.COUNT,
            "the receive buffer holds 2 elements, but the count needs 8",
            w -> w.allGather(new int[1], two, ones, new long[] {0, 7})),
        new Mistake(
            Reason.COUNT,
            "offsets[0] is -1, but must be from 0 to the buffer's length",
            w -> w.allGather(new int[1], two, ones, new long[] {-1, 0})),
        new Mistake(
            Reason.COUNT,
            "counts[1] is 9223372036854775807, but must be from 0 to the buffer's length",
            w -> w.reduceScatter(two, new long[] {1, Long.MAX_VALUE}, two, Op.SUM)),
        new Mistake(
            Reason.COUNT,
            "the send count gives 8 bytes for this rank's own block, but the receive count 4",
            w -> w.allGather(two, new int[2], ones, null)),
        new Mistake(
            Reason.COUNT,
            "the send buffer has 3 elements, which do not divide among 2 ranks",
            w -> w.allToAll(new int[3], new int[3])),
        new Mistake(
            Reason.COUNT,
            "offset 1 and count 2 do not fit a buffer of 2 elements",
            _ -> Slice.of(two, 1, 2)),
        new Mistake(
            Reason.COUNT, "the size is -1, but must be at least 0", _ -> Tutti.allocate(-1)),
        new Mistake(
            Reason.ARGUMENT,
            "there are 1 counts, but the communicator has 2 ranks",
            w -> w.allGather(two, new int[4], new long[] {2}, null)),
        new Mistake(
            Reason.ARGUMENT, "the colour is -1, but must be at least 0", w -> w.split(-1, 0)),
        new Mistake(
            Reason.BUFFER,
            "the receive buffer is read-only",
            w -> w.receive(Tutti.allocate(8).asReadOnly(), 0, 0)),
        new Mistake(Reason.BUFFER, "the send buffer is closed", w -> w.send(closed(), 0, 0)),
        new Mistake(
            Reason.BUFFER,
            "the send buffer is confined to another thread",
            w ->
                w.send(
                    CompletableFuture.supplyAsync(
                            () -> Arena.ofConfined().allocate(8), task -> new Thread(task).start())
                        .join(),
                    0,
                    0)),
        new Mistake(
            Reason.BUFFER,
            "the receive buffer is null, but the count is 2",
            w -> w.allReduce(two, null, Op.SUM)),
        new Mistake(
            Reason.BUFFER,
            "the send buffer is a int[][], but must be a primitive array, a Slice or a MemorySegment",
            w -> w.send(new int[2][2], 0, 0)),
        new Mistake(
            Reason.BUFFER,
            "the send and receive buffers overlap; to reduce in place, both must start together",
            w -> {
              int[] all = new int[3];
              w.allReduce(Slice.of(all, 0, 2), Slice.of(all, 1, 2), Op.SUM);
            }),
        new Mistake(
            Reason.TYPE,
            "the send buffer holds INT, but the receive buffer FLOAT",
            w -> w.allReduce(two, new float[2], Op.SUM)),
        new Mistake(
            Reason.TYPE,
            "the send buffer is a segment, which has no type: pass Slice.of(segment, type)",
            w -> w.allReduce(Tutti.allocate(8), Op.SUM)),
        new Mistake(
            Reason.STATE,
            "the communicator is closed",
            w -> {
              Communicator gone = w.dup();
              gone.close();
              gone.barrier();
            }));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aBadArgumentIsNamedAndLeavesTheCommunicatorWorking(Mistake mistake) {
    Tutti.run(
        2,
        world -> {
          TuttiException e =
              catchThrowableOfType(TuttiException.class, () -> mistake.call().accept(world));
          assertThat(e).hasMessage(mistake.message());
          assertThat(e.reason()).isEqualTo(mistake.reason());
          long[] sum = {world.rank() + 1};
          world.allReduce(sum, Op.SUM);
          assertThat(sum).containsExactly(3);
          assertThat(world.tryProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG)).isEmpty();
        });
  }
}
