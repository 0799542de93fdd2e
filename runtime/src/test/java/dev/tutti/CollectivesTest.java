package dev.tutti;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.schedule.Collective;
import dev.tutti.schedule.algorithm.Catalog;
import dev.tutti.settings.Settings;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollectivesTest {
  /** In longs: empty, inline, eager, offered, and several slices or pipefuls with a remainder. */
  private static final long[] COUNTS = {0, 1, 7, 300, 1500, 45_001};

  private static final int MIXES = 6;

  /** Affine maps x -> ax + b, each an item of two longs. Composing them does not commute. */
  private static final Op COMPOSE =
      Op.of(
          2 * Long.BYTES,
          false,
          (left, right, count) -> {
            for (long i = 0; i < 2 * count; i += 2) {
              long a = left.getAtIndex(JAVA_LONG, i);
              long b = left.getAtIndex(JAVA_LONG, i + 1);
              right.setAtIndex(JAVA_LONG, i, a * right.getAtIndex(JAVA_LONG, i));
              right.setAtIndex(JAVA_LONG, i + 1, a * right.getAtIndex(JAVA_LONG, i + 1) + b);
            }
          });

  static Stream<Arguments> everyAlgorithm() {
    return Arrays.stream(Collective.values())
        .flatMap(c -> Catalog.of(c).stream().map(algorithm -> Arguments.of(c, algorithm.name())));
  }

  @ParameterizedTest
  @MethodSource("everyAlgorithm")
  void everyAlgorithmRunsOnAnyMemoryInPlaceOrNotBlockingOrNot(Collective collective, String name) {
    Settings forced = Settings.of(Map.of("TUTTI_ALGORITHM", collective.label() + "=" + name));
    for (int ranks : new int[] {1, 2, 5}) {
      Tutti.run(
          ranks,
          forced,
          world -> {
            for (long count : COUNTS) {
              for (int mix = 0; mix < MIXES; mix++) {
                Memory memory = Memory.of(world.rank(), mix);
                new Trial(world, memory, count, mix % ranks, mix % 2 == 1, mix % 4 < 2)
                    .check(collective);
                if (count < 2000) {
                  new Trial(world, memory, count, 0, mix % 2 == 0, mix % 4 >= 2).check(collective);
                }
              }
            }
          });
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8, 13})
  void theDefaultChoicesServeEveryCollectiveOnASplitCommunicator(int ranks) {
    Tutti.run(
        ranks + 1,
        world -> {
          Communicator part = world.split(world.rank() == 1 ? 1 : 0, -world.rank());
          for (Collective collective : Collective.values()) {
            for (long count : new long[] {1, 100, 5000}) {
              Memory memory = Memory.of(part.rank(), 4);
              new Trial(part, memory, count, part.size() / 2, false, true).check(collective);
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 7, 12})
  void anOperationThatDoesNotCommuteSeesRanksInOrder(int ranks) {
    Tutti.run(
        ranks,
        world -> {
          for (int items : new int[] {ranks, 3000 * ranks}) {
            long[] own = maps(world.rank(), world.rank() + 1, 0, items);
            long[] got = new long[own.length];
            world.allReduce(own, got, COMPOSE);
            assertThat(got).isEqualTo(maps(0, ranks, 0, items));
            world.scan(own, got, COMPOSE);
            assertThat(got).isEqualTo(maps(0, world.rank() + 1, 0, items));
            world.reduce(own, got, COMPOSE, 1);
            assertThat(got)
                .isEqualTo(maps(0, world.rank() == 1 ? ranks : world.rank() + 1, 0, items));
            int block = items / ranks;
            long[] part = new long[2 * block];
            world.reduceScatter(own, part, COMPOSE);
            assertThat(part).isEqualTo(maps(0, ranks, block * world.rank(), block));
          }
        });
  }

  /** The composition of the maps of ranks {@code from} to {@code to}, for a range of items. */
  private static long[] maps(int from, int to, int firstItem, int items) {
    long[] all = new long[2 * items];
    for (int i = 0; i < items; i++) {
      long a = 1;
      long b = 0;
      for (long rank = from; rank < to; rank++) {
        b += a * (rank + firstItem + i);
        a *= 2 * rank + 3;
      }
      all[2 * i] = a;
      all[2 * i + 1] = b;
    }
    return all;
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 11})
  void nobodyLeavesABarrierBeforeAllHaveCome(int ranks) {
    AtomicInteger arrivals = new AtomicInteger();
    Tutti.run(
        ranks,
        world -> {
          for (int round = 1; round <= 200; round++) {
            arrivals.incrementAndGet();
            world.barrier();
            assertThat(arrivals.get()).isGreaterThanOrEqualTo(round * ranks);
          }
        });
  }

  @Test
  void splitGroupsByColourAndOrdersByKeyThenRank() {
    int[] keys = {5, 0, 5, 0, -1, 0, 5};
    Tutti.run(
        keys.length,
        world -> {
          Communicator part = world.split(world.rank() % 2, keys[world.rank()]);
          int[] members = new int[part.size()];
          part.allGather(new int[] {world.rank()}, members);
          assertThat(members)
              .isEqualTo(world.rank() % 2 == 0 ? new int[] {4, 0, 2, 6} : new int[] {1, 3, 5});
          assertThat(members[part.rank()]).isEqualTo(world.rank());
        });
  }

  @Test
  void manyCollectivesMayBeUnfinishedAtOnce() {
    Tutti.run(
        4,
        world -> {
          long[][] data = new long[400][];
          Arrays.setAll(data, i -> new long[] {i, world.rank()});
          Request.awaitAll(
              Arrays.stream(data)
                  .map(d -> world.nonblocking().allReduce(d, Op.SUM))
                  .toList()
                  .reversed());
          IntStream.range(0, data.length)
              .forEach(i -> assertThat(data[i]).containsExactly(4L * i, 6));
        });
  }
}
