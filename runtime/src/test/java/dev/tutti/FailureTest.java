package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

class FailureTest {
  @Test
  void aRankThatThrowsEndsTheJobAndIsNamed() {
    RuntimeException cause = new IllegalStateException("no input");
    assertThatThrownBy(
            () ->
                Tutti.run(
                    4,
                    world -> {
                      if (world.rank() == 2) {
                        throw cause;
                      }
                      world.barrier();
                    }))
        .hasMessage("rank 2 threw java.lang.IllegalStateException: no input")
        .cause()
        .isSameAs(cause);
  }

  @Test
  void abortEndsRanksThatAreWaiting() {
    assertThatThrownBy(
            () ->
                Tutti.run(
                    3,
                    world -> {
                      if (world.rank() == 1) {
                        world.abort(7, "diverged");
                      }
                      world.probe(1, 0);
                    }))
        .hasMessage("rank 1 aborted the job: diverged");
  }

  @Test
  void waitingForARankThatHasLeftFails() {
    assertThatThrownBy(
            () ->
                Tutti.run(
                    2,
                    world -> {
                      if (world.rank() == 0) {
                        world.receive(new int[1], 1, 0);
                      }
                    }))
        .hasMessage("rank 1 has left the job, but rank 0 waits for it");
  }

  @Test
  void whatARankSentBeforeItLeftIsStillReceived() {
    Tutti.run(
        2,
        world -> {
          int[] data = new int[5000];
          if (world.rank() == 1) {
            data[4999] = 6;
            world.send(data, 0, 0);
          } else {
            Thread.sleep(200);
            world.receive(data, 1, 0);
            assertThat(data[4999]).isEqualTo(6);
          }
        });
  }

  @Test
  void collectivesOfDifferentLengthsShowBothCalls() {
    assertThatThrownBy(
            () ->
                Tutti.run(
                    2, world -> world.allReduce(new long[world.rank() == 0 ? 50_000 : 7], Op.SUM)))
        .hasMessageContainingAll(
            "the ranks disagree",
            "rank 0   allreduce of 50000 x LONG, SUM",
            "rank 1   allreduce of 7 x LONG, SUM");
  }

  @Test
  void unevenCountsThatDisagreeAreCaughtBeforeAnythingIsWritten() {
    assertThatThrownBy(
            () ->
                Tutti.run(
                    2,
                    world ->
                        world.gather(
                            new int[1 + world.rank()], new int[2], new long[] {1, 1}, null, 0)))
        .hasMessageContainingAll("expects 4 bytes from rank 1", "sent 8 bytes");
  }

  @Test
  void anOperationThatThrowsOrCommunicatesFailsTheJob() {
    assertThatThrownBy(
            () ->
                Tutti.run(
                    2,
                    world ->
                        world.allReduce(
                            new int[1], Op.of(4, true, (_, _, _) -> world.send(new int[1], 0, 0)))))
        .hasMessageContaining("a user operation may not communicate");
  }

  @Test
  void closingABufferUnderAStartedReceiveIsAnErrorAndNoCrash() {
    assertThatThrownBy(
            () ->
                Tutti.run(
                    1,
                    world -> {
                      Request receive;
                      try (Arena arena = Arena.ofShared()) {
                        receive = world.nonblocking().receive(arena.allocate(1 << 20), 0, 0);
                      }
                      world.send(new byte[1 << 20], 0, 0);
                      receive.await();
                    }))
        .hasMessageContaining("Already closed");
  }

  @Test
  void aClosedWorldRefusesCallsOnItsOffspringToo() {
    Communicator world = Tutti.join();
    Communicator copy = world.dup();
    assertThat(copy.size()).isEqualTo(1);
    world.close();
    world.close();
    assertThatThrownBy(copy::barrier).hasMessage("rank 0 has left the job");
  }
}
