package dev.tutti;

import static dev.tutti.Communicator.ANY_SOURCE;
import static dev.tutti.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessagesTest {

  @Test
  void carriesEveryTypeOfArray() {
    Tutti.run(
        1,
        world -> {
          List<Object[]> pairs =
              List.of(
                  new Object[] {new boolean[] {true, false, true}, new boolean[3]},
                  new Object[] {new byte[] {1, -2, 3}, new byte[3]},
                  new Object[] {new char[] {'a', 'b', 'c'}, new char[3]},
                  new Object[] {new short[] {1, -2, 3}, new short[3]},
                  new Object[] {new int[] {1, -2, 3}, new int[3]},
                  new Object[] {new long[] {1, -2, 3}, new long[3]},
                  new Object[] {new float[] {1, -2, 3}, new float[3]},
                  new Object[] {new double[] {1, -2, 3}, new double[3]});
          for (Object[] pair : pairs) {
            world.exchange(Slice.of(pair[0], 1, 2), 0, Slice.of(pair[1], 1, 2), 0, 0);
            world.exchange(Slice.of(pair[0], 0, 1), 0, pair[1], 0, 0);
            assertThat(pair[1]).isEqualTo(pair[0]);
          }
        });
  }

  @Test
  void aMessageMayEndInsideAnElement() {
    Tutti.run(
        1,
        world -> {
          int[] got = {-1, -1};
          world.exchange(new byte[] {1, 0, 0, 0, 2}, 0, got, 0, 0);
          assertThat(got).containsExactly(1, 0xFFFFFF02);
        });
  }

  @Test
  void aReceivePicksItsTagAndCommunicatorOutOfTheQueue() {
    Tutti.run(
        1,
        world -> {
          Communicator other = world.dup();
          world.send(new int[] {1}, 0, 1);
          other.send(new int[] {2}, 0, 2);
          world.send(new int[] {3}, 0, 2);
          int[] got = new int[3];
          world.receive(Slice.of(got, 0, 1), 0, 2);
          other.receive(Slice.of(got, 1, 1), ANY_SOURCE, ANY_TAG);
          world.receive(Slice.of(got, 2, 1), 0, ANY_TAG);
          assertThat(got).containsExactly(3, 2, 1);
        });
  }

  @Test
  void aMessageGoesToTheOldestReceiveThatFitsWildcardOrNot() {
    Tutti.run(
        1,
        world -> {
          int[] got = new int[4];
          List<Request> receives =
              List.of(
                  world.nonblocking().receive(Slice.of(got, 0, 1), ANY_SOURCE, 5),
                  world.nonblocking().receive(Slice.of(got, 1, 1), 0, ANY_TAG),
                  world.nonblocking().receive(Slice.of(got, 2, 1), ANY_SOURCE, ANY_TAG));
          for (int i = 1; i <= 4; i++) {
            world.send(new int[] {i}, 0, 5);
          }
          world.receive(Slice.of(got, 3, 1), 0, 5);
          Request.awaitAll(receives);
          assertThat(got).containsExactly(1, 2, 3, 4);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3000})
  void aSynchronousSendFinishesOnlyOnceItIsReceived(int count) {
    Tutti.run(
        1,
        world -> {
          Request send = world.nonblocking().sendSynchronous(new long[count], 0, 0);
          world.probe(0, 0);
          assertThat(send.test()).isFalse();
          world.receive(new long[count], 0, 0);
          assertThat(send.test()).isTrue();
        });
  }

  @Test
  void aCancelledReceiveLeavesTheMessageForTheNext() {
    Tutti.run(
        1,
        world -> {
          int[] got = new int[1];
          Request cancelled = world.nonblocking().receive(new int[1], 0, 0);
          assertThat(cancelled.cancel()).isTrue();
          assertThat(cancelled.test()).isTrue();
          Request next = world.nonblocking().receive(got, 0, 0);
          Request never = world.nonblocking().receive(new int[1], 0, 1);
          world.send(new int[] {4}, 0, 0);
          assertThat(Request.awaitAny(List.of(never, next))).isEqualTo(1);
          assertThat(next.cancel()).isFalse();
          assertThat(got).containsExactly(4);
        });
  }
}
