package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

class FailureTest {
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
