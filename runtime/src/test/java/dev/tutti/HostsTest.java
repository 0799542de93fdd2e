package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.arithmetic.Oracle;
import dev.tutti.arithmetic.Rehearsal;
import dev.tutti.arithmetic.Terms;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.algorithm.Catalog;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Collectives on several hosts, with shared memory inside each. */
class HostsTest {
  private static final int RANKS = 7;

  /** Elements of every kind of data, with their true sums. A long vector repeats them. */
  private static final double[][] TERMS = new double[1009][];

  private static final double[] SUMS = new double[TERMS.length];

  static {
    Rehearsal.skipAll();
    Random random = new Random(3);
    Arrays.setAll(TERMS, _ -> Terms.any(random).draw(Oracle.DOUBLE, RANKS, random));
    Arrays.setAll(SUMS, i -> Oracle.DOUBLE.sum(TERMS[i]));
  }

  static Stream<Arguments> everyTransportAndPlacement() {
    return Stream.of(Placement.values())
        .flatMap(
            placement ->
                (placement == Placement.ONE_HOST
                        ? Stream.of(Fabric.SHM)
                        : Stream.of(Fabric.TCP, Fabric.UCX))
                    .map(fabric -> Arguments.of(fabric, placement)));
  }

  @ParameterizedTest
  @MethodSource("everyTransportAndPlacement")
  void sumsHaveTheSameTrueBitsEverywhere(Fabric fabric, Placement placement) {
    fabric.run(
        RANKS,
        placement,
        Map.of(),
        world -> {
          for (int block : new int[] {1, 150, 45_001}) {
            int count = RANKS * block;
            double[] own = new double[count];
            double[] sums = new double[count];
            Arrays.setAll(own, i -> TERMS[i % TERMS.length][world.rank()]);
            Arrays.setAll(sums, i -> SUMS[i % SUMS.length]);
            double[] got = new double[count];
            world.allReduce(own, got, Op.SUM);
            assertThat(Arrays.mismatch(got, sums)).isEqualTo(-1);
            got = own.clone();
            world.nonblocking().reduce(got, got, Op.SUM, 3).await();
            assertThat(Arrays.mismatch(got, world.rank() == 3 ? sums : own)).isEqualTo(-1);
            world.reduceScatter(own, own, Op.SUM);
            int first = world.rank() * block;
            assertThat(Arrays.mismatch(own, 0, block, sums, first, first + block)).isEqualTo(-1);
          }
        });
  }

  static Stream<Arguments> everyHierarchicalAlgorithm() {
    return Arrays.stream(Collective.values())
        .flatMap(c -> Catalog.of(c).stream())
        .filter(algorithm -> algorithm.name().startsWith("hierarchical"))
        .map(algorithm -> Arguments.of(algorithm.collective(), algorithm.name()));
  }

  @ParameterizedTest
  @MethodSource("everyHierarchicalAlgorithm")
  void everyHierarchicalAlgorithmRunsOnAnyMemory(Collective collective, String name) {
    for (Placement placement : List.of(Placement.ROUND_ROBIN, Placement.UNEVEN)) {
      Fabric.TCP.run(
          5,
          placement,
          Map.of("TUTTI_ALGORITHM", collective.label() + "=" + name),
          world -> {
            int mix = 0;
            for (long count : new long[] {0, 1, 7, 1500, 1500, 130_001, 130_001}) {
              Memory memory = Memory.of(world.rank(), ++mix);
              new Trial(world, memory, count, mix % 5, mix % 2 == 1, mix % 4 < 2).check(collective);
            }
          });
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "ONE_HOST")
  void theDefaultChoicesServeEveryCollectiveOnASplitCommunicator(Placement placement) {
    Fabric.TCP.run(
        RANKS,
        placement,
        Map.of(),
        world -> {
          Communicator part = world.split(world.rank() == 2 ? 1 : 0, -world.rank());
          for (Collective collective : Collective.values()) {
            for (long count : new long[] {1, 100, 20_000}) {
              Memory memory = Memory.of(part.rank(), 4);
              new Trial(part, memory, count, part.size() / 2, count > 1, true).check(collective);
            }
          }
        });
  }

  @Test
  void hostsWithNoTransportBetweenThemAreAnError() {
    assertThatThrownBy(() -> Fabric.SHM.run(2, Placement.APART, Map.of(), _ -> {}))
        .hasMessageContainingAll("--transport shm leaves no way", "host0", "host1", "add tcp");
  }
}
