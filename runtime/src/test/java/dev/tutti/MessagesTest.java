package dev.tutti;

import static dev.tutti.Communicator.ANY_SOURCE;
import static dev.tutti.Communicator.ANY_TAG;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Memory.Longs;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessagesTest {
  /** In longs, on both sides of every change of protocol. */
  private static final long[] COUNTS = {0, 1, 4, 5, 512, 513, 2048, 2049, 16_385, 131_071, 400_003};

  @ParameterizedTest
  @EnumSource
  void deliversEverySizeBetweenAllKindsOfMemory(Memory source) {
    Tutti.run(
        2,
        world -> {
          for (Memory target : Memory.values()) {
            for (long count : COUNTS) {
              if (world.rank() == 0) {
                world.send(source.longs(count, i -> i * count).buffer(), 1, 7);
              } else {
                Longs got = target.blank(count + 1);
                assertThat(world.receive(got.buffer(), 0, 7))
                    .isEqualTo(new Status(0, 7, 8 * count));
                assertThat(got.values())
                    .isEqualTo(
                        LongStream.rangeClosed(0, count)
                            .map(i -> i < count ? i * count : -1)
                            .toArray());
              }
            }
          }
        });
  }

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
  void shortMessagesDoNotOvertakeLongOnes() {
    Tutti.run(
        2,
        world -> {
          int messages = 2000;
          if (world.rank() == 0) {
            List<Request> sends = new ArrayList<>();
            for (int i = 0; i < messages; i++) {
              int[] data = new int[i % 7 == 0 ? 5000 : 1 + i % 50];
              data[0] = i;
              sends.add(world.nonblocking().send(data, 1, i % 3));
            }
            Request.awaitAll(sends);
          } else {
            int[] data = new int[5000];
            for (int i = 0; i < messages; i++) {
              assertThat(world.receive(data, i % 2 == 0 ? 0 : ANY_SOURCE, ANY_TAG).tag())
                  .isEqualTo(i % 3);
              assertThat(data[0]).isEqualTo(i);
            }
          }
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

  @Test
  void wildcardsSeeNoCollectiveAndNameTheSenderByItsRankInTheCommunicator() {
    Tutti.run(
        5,
        world -> {
          Communicator reversed = world.split(0, -world.rank());
          int[] from = new int[1];
          Request request = reversed.nonblocking().receive(from, ANY_SOURCE, ANY_TAG);
          reversed.allReduce(new long[] {1}, Op.SUM);
          reversed.barrier();
          reversed.send(new int[] {reversed.rank()}, (reversed.rank() + 1) % 5, 0);
          assertThat(request.status().source())
              .isEqualTo((reversed.rank() + 4) % 5)
              .isEqualTo(from[0]);
        });
  }

  @Test
  void probeDescribesAMessageAndLeavesIt() {
    Tutti.run(
        2,
        world -> {
          if (world.rank() == 0) {
            world.barrier();
            world.send(new double[70_000], 1, 9);
            return;
          }
          assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG)).isEmpty();
          world.barrier();
          Status expected = new Status(0, 9, 560_000);
          assertThat(world.probe(ANY_SOURCE, ANY_TAG)).isEqualTo(expected);
          assertThat(world.tryProbe(0, 8)).isEmpty();
          assertThat(world.tryProbe(0, 9)).contains(expected);
          assertThat(world.receive(new double[70_000], 0, 9)).isEqualTo(expected);
          assertThat(world.tryProbe(0, 9)).isEmpty();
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

  @ParameterizedTest
  @ValueSource(ints = {1, 500_000})
  void aBufferedSendFreesItsBufferAtOnceAndOutlivesItsRank(int count) {
    Tutti.run(
        2,
        world -> {
          long[] data = new long[count];
          for (int i = 0; i < 3 && world.rank() == 0; i++) {
            data[count - 1] = i;
            world.sendBuffered(data, 1, 0);
          }
          world.barrier();
          for (int i = 0; i < 3 && world.rank() == 1; i++) {
            world.receive(data, 0, 0);
            assertThat(data[count - 1]).isEqualTo(i);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void truncationIsAnErrorThatWritesNothingPastTheBufferAndHarmsNoLaterMessage(Memory memory) {
    Tutti.run(
        2,
        world -> {
          for (long count : new long[] {2, 400, 50_000, 400_000}) {
            if (world.rank() == 0) {
              world.send(memory.longs(count, _ -> 5).buffer(), 1, 3);
              continue;
            }
            Longs got = memory.blank(count);
            assertThatThrownBy(() -> world.receive(got.part(0, count / 2), 0, 3))
                .hasMessage(
                    "the message from rank 0 with tag 3 has %d bytes, but the receive has room for %d",
                    8 * count, 4 * count);
            assertThat(got.values())
                .isEqualTo(LongStream.range(0, count).map(i -> i < count / 2 ? 5 : -1).toArray());
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void exchangeReplacesABufferRoundARing(Memory memory) {
    Tutti.run(
        3,
        world -> {
          int previous = (world.rank() + 2) % 3;
          for (long count : COUNTS) {
            Longs data = memory.longs(count, i -> i + world.rank());
            world.exchange(data.buffer(), (world.rank() + 1) % 3, data.buffer(), previous, 0);
            assertThat(data.values())
                .isEqualTo(LongStream.range(previous, previous + count).toArray());
          }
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

  @Test
  void messagesAndCollectivesMayExceedTwoGibibytes() {
    long bytes = (1L << 31) + 4096;
    Tutti.run(
        2,
        world -> {
          MemorySegment data = Tutti.allocate(bytes);
          if (world.rank() == 0) {
            data.set(JAVA_BYTE, bytes - 1, (byte) 21);
            world.send(data, 1, 0);
          } else {
            assertThat(world.receive(data, 0, 0).bytes()).isEqualTo(bytes);
          }
          world.allReduce(Slice.of(data, Type.BYTE), Op.SUM);
          assertThat(data.get(JAVA_BYTE, bytes - 1)).isEqualTo((byte) 42);
          data.set(JAVA_BYTE, bytes - 2, (byte) world.rank());
          world.broadcast(data, 1);
          assertThat(data.get(JAVA_BYTE, bytes - 2)).isEqualTo((byte) 1);
        });
  }
}
