package dev.tutti;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.arithmetic.Oracle;
import dev.tutti.arithmetic.Rehearsal;
import dev.tutti.arithmetic.Terms;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.algorithm.Catalog;
import dev.tutti.settings.Settings;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Every reducing collective gives the oracle's bits, whichever exact algorithm runs. */
class ExactCollectivesTest {
  static {
    Rehearsal.skipAll();
  }

  @Property(tries = 60, seed = "20261225")
  void everySumIsTheTrueSumRoundedOnce(
      @ForAll Oracle format,
      @ForAll @IntRange(min = 3, max = 10) int ranks,
      @ForAll @IntRange(min = 1, max = 24) int block,
      @ForAll long seed) {
    Random random = new Random(seed);
    int count = block * ranks;
    double[][] terms = new double[count][];
    Arrays.setAll(terms, _ -> Terms.any(random).draw(format, ranks, random));
    double[] sums = Arrays.stream(terms).mapToDouble(format::sum).toArray();
    Tutti.run(
        ranks,
        randomExactAlgorithms(random),
        world -> {
          int rank = world.rank();
          Vector in = new Vector(format, count, rank, i -> terms[i][rank]);
          Vector out = new Vector(format, count, rank / 2, _ -> 0);
          world.allReduce(in.slice(), out.slice(), Op.SUM);
          out.expect(count, i -> sums[i]);
          world.scan(in.slice(), out.slice(), Op.SUM);
          if (rank > 0) {
            out.expect(count, i -> format.sum(Arrays.copyOf(terms[i], rank + 1)));
          }
          world.exclusiveScan(in.slice(), out.slice(), Op.SUM);
          if (rank > 1) {
            out.expect(count, i -> format.sum(Arrays.copyOf(terms[i], rank)));
          }
          world.reduceScatter(in.slice(), out.slice(), Op.SUM);
          out.expect(block, i -> sums[rank * block + i]);
          long[] counts = new long[ranks];
          counts[0] = 1;
          counts[2] = count - 1L;
          world.reduceScatter(in.slice(), counts, out.slice(), Op.SUM);
          out.expect((int) counts[rank], i -> sums[i + rank / 2]);
          world.reduce(in.slice(), in.slice(), Op.SUM, 1);
          in.expect(rank == 1 ? count : 0, i -> sums[i]);
        });
  }

  @Test
  void anAlgorithmThatRoundsOnTheWayRunsOnlyWithFastSums() {
    Tutti.Program program =
        world -> {
          double[] value = {world.rank() == 0 ? 0x1p53 : 1};
          world.allReduce(value, Op.SUM);
          assertThat(value).containsExactly(0x1p53);
        };
    String forced = "allreduce=recursive-doubling";
    assertThatThrownBy(() -> Tutti.run(3, Settings.of(Map.of("TUTTI_ALGORITHM", forced)), program))
        .hasMessageContaining("--sum fast");
    Tutti.run(3, Settings.of(Map.of("TUTTI_ALGORITHM", forced, "TUTTI_SUM", "fast")), program);
  }

  private static Settings randomExactAlgorithms(Random random) {
    String choices =
        Arrays.stream(Collective.values())
            .filter(Collective::reduces)
            .map(c -> Catalog.of(c).stream().filter(a -> a.guarantee().roundsOnce()).toList())
            .map(exact -> exact.get(random.nextInt(exact.size())))
            .map(algorithm -> algorithm.collective().label() + "=" + algorithm.name())
            .collect(Collectors.joining(","));
    return Settings.of(Map.of("TUTTI_ALGORITHM", choices));
  }

  /** Values of one format, in an array or in library memory by turns. */
  private static final class Vector {
    private final Oracle format;
    private final int width;
    private final MemorySegment memory;

    Vector(Oracle format, int count, int turn, IntToDoubleFunction valueAt) {
      this.format = format;
      this.width = format.element().width();
      int bytes = count * width;
      this.memory = turn % 2 == 0 ? Tutti.allocate(bytes) : MemorySegment.ofArray(new byte[bytes]);
      for (int at = 0; at < bytes; at++) {
        memory.set(JAVA_BYTE, at, byteOf(valueAt.applyAsDouble(at / width), at));
      }
    }

    Slice slice() {
      return Slice.of(memory, Type.valueOf(format.name()));
    }

    void expect(int count, IntToDoubleFunction valueAt) {
      byte[] expected = new byte[count * width];
      double value = 0;
      for (int at = 0; at < expected.length; at++) {
        value = at % width == 0 ? valueAt.applyAsDouble(at / width) : value;
        expected[at] = byteOf(value, at);
      }
      assertThat(memory.asSlice(0, expected.length).toArray(JAVA_BYTE)).isEqualTo(expected);
    }

    private byte byteOf(double value, int at) {
      return (byte) (format.encode(value) >>> (Byte.SIZE * (at % width)));
    }
  }
}
