package dev.tutti;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who drives a call, and what holds a sender back. A broken rule shows as a timeout. */
class ProgressTest {
  @Test
  void aStartedSendArrivesWhileItsRankIsOutsideTutti() {
    CountDownLatch received = new CountDownLatch(1);
    Tutti.run(
        2,
        world -> {
          long[] data = new long[1_000_000];
          if (world.rank() == 0) {
            Arrays.fill(data, 3);
            Request send = world.nonblocking().send(data, 1, 0);
            received.await();
            send.await();
          } else {
            world.receive(data, 0, 0);
            received.countDown();
            assertThat(data[data.length - 1]).isEqualTo(3);
          }
        });
  }

  @Test
  void aStartedReceiveAndCollectiveFinishWhileTheirRankIsOutsideTutti() {
    CountDownLatch finished = new CountDownLatch(1);
    Tutti.run(
        2,
        world -> {
          long[] data = new long[100_000];
          long[] sums = new long[100_000];
          Arrays.fill(sums, 1);
          Request sum = world.nonblocking().allReduce(sums, Op.SUM);
          if (world.rank() == 0) {
            Request receive = world.nonblocking().receive(data, 1, 0);
            finished.await();
            receive.await();
          } else {
            world.sendSynchronous(data, 0, 0);
            sum.await();
            finished.countDown();
          }
          sum.await();
          assertThat(sums[sums.length - 1]).isEqualTo(2);
        });
  }

  @Test
  void collectivesOnTwoCommunicatorsMayStartInOppositeOrders() {
    Tutti.run(
        3,
        world -> {
          Communicator[] teams = {world.dup(), world.dup()};
          long[][] data = {new long[300_000], new long[300_000]};
          Arrays.fill(data[0], 1);
          Arrays.fill(data[1], 2);
          int first = world.rank() % 2;
          List<Request> both =
              List.of(
                  teams[first].nonblocking().allReduce(data[first], Op.SUM),
                  teams[1 - first].nonblocking().allReduce(data[1 - first], Op.SUM));
          Request.awaitAll(both);
          assertThat(Arrays.stream(data[0]).distinct()).containsExactly(3L);
          assertThat(Arrays.stream(data[1]).distinct()).containsExactly(6L);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 4096, 20_000})
  void aReceiverThatIsBusyWithOtherMessagesStopsItsSender(int bytes) {
    long limit = (4L << 20) / Math.max(bytes, 64);
    long messages = 3 * limit;
    AtomicLong sent = new AtomicLong();
    Tutti.run(
        2,
        world -> {
          byte[] data = new byte[bytes];
          if (world.rank() == 0) {
            for (long i = 0; i < messages; i++) {
              data[0] = (byte) i;
              world.send(data, 1, 0);
              sent.incrementAndGet();
            }
            return;
          }
          world.probe(0, 0);
          for (int still = 0; still < 100; ) {
            long before = sent.get();
            assertThat(world.tryProbe(0, 1)).isEmpty();
            Thread.sleep(1);
            still = sent.get() == before ? still + 1 : 0;
          }
          assertThat(sent.get()).isLessThan(limit);
          for (long i = 0; i < messages; i++) {
            world.receive(data, 0, 0);
            assertThat(data[0]).isEqualTo((byte) i);
          }
        });
  }

  @Test
  void threadsOfOneRankCommunicateAtOnceOnTheirOwnConfinedMemory() {
    int threads = 3;
    Tutti.run(
        2,
        world -> {
          List<Future<?>> results = new ArrayList<>();
          try (var pool = Executors.newFixedThreadPool(threads)) {
            for (int t = 0; t < threads; t++) {
              int tag = t;
              Communicator own = world.dup();
              results.add(pool.submit(() -> converse(world, own, tag)));
            }
            for (Future<?> result : results) {
              result.get();
            }
          }
        });
  }

  private static void converse(Communicator shared, Communicator own, int tag) {
    int peer = 1 - shared.rank();
    try (Arena arena = Arena.ofConfined()) {
      for (long round = 0; round < 150; round++) {
        long count = round % 3 == 0 ? 30_000 : 1 + round;
        MemorySegment out = arena.allocate(JAVA_LONG, count);
        MemorySegment in = arena.allocate(JAVA_LONG, count);
        out.setAtIndex(JAVA_LONG, count - 1, 1000 * round + tag);
        if (round % 2 == 0) {
          shared.exchange(out, peer, in, peer, tag);
        } else {
          Request receive = shared.nonblocking().receive(in, Communicator.ANY_SOURCE, tag);
          shared.send(out, peer, tag);
          receive.await();
        }
        own.allReduce(Slice.of(in, Type.LONG), Op.SUM);
        assertThat(in.getAtIndex(JAVA_LONG, count - 1)).isEqualTo(2 * (1000 * round + tag));
      }
    }
  }
}
