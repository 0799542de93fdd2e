package dev.tutti.bench;

import static dev.tutti.bench.Runs.experiment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tutti.Type;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InvocationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          allreduce --size 1M                           | 1M
          allreduce --size 1:32                         | 8 16 32
          allreduce --size 1kb,8:16,100,1MiB            | 1K 8 16 96 1M
          pingpong --size 0:4                           | 0 1 2 4
          bcast --format osu -m 4                       | 1 2 4
          allreduce --format osu -m 16                  | 4 8 16
          allreduce --format osu -m 524288:             | 512K 1M
          latency -m 2:8                                | 2 4 8
          allreduce --format nccl                       | 32M
          allreduce --format nccl -b 8 -e 1K -f 8 -g 1  | 8 64 512
          allreduce --format nccl -b 1M -e 3M           | 1M 2M 3M
          allreduce -b8 -e32 -i 12 -d float             | 8 20 32
          allgather --format nccl -np 3 -b 8 -e 1K -f 8 | 0 48 480
          barrier --size 8:64                           | 0
          """)
  void sizesAreReadAsEachSuiteReadsThem(String line, String sizes) {
    assertThat(
            experiment(line).loads().stream()
                .map(load -> SizeSeries.text(load.bytes()))
                .collect(Collectors.joining(" ")))
        .isEqualTo(sizes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          allreduce -n 4                             | 4 | 0     | 0
          allreduce -n 4 --format osu -m 8 -i 5 -x 6 | 4 | 5     | 6
          allreduce -n 4 --format nccl               | 2 | 4     | 1
          allreduce -np 3 -b 8 -e 8 -n 4 -w 9        | 3 | 4     | 9
          allreduce -x A=1 --format osu -f -m 8      | 2 | 1000  | 100
          allreduce --format osu --size 16K          | 2 | 100   | 10
          latency --format osu --size 8K             | 2 | 10000 | 100
          bandwidth --format osu --size 16K          | 2 | 20    | 2
          """)
  void clashingLettersAreResolvedByFormatAndForm(String line, int ranks, int timed, int untimed) {
    Experiment experiment = experiment(line);
    assertThat(experiment.ranks()).isEqualTo(ranks);
    assertThat(Repeats.of(experiment, experiment.loads().getFirst()))
        .isEqualTo(new Repeats(timed, untimed));
  }

  @Test
  void theLaunchersOptionsKeepTheirValues() {
    List<String> words = List.of("-x", "A=1", "--launch-agent", "-f", "-x", "5", "-np", "3");
    Arguments arguments = Arguments.part(words, word -> word.startsWith("-"));
    assertThat(arguments.others()).containsExactly("-x", "A=1", "--launch-agent", "-f", "-np", "3");
    assertThat(arguments.suiteFlags()).containsExactly(new SuiteFlag('x', "5"));
  }

  @Test
  void typesGoByEachSuitesNames() {
    assertThat(experiment("allreduce -T mpi_int").type()).isEqualTo(Type.INT);
    assertThat(experiment("allreduce -d half").type()).isEqualTo(Type.FLOAT16);
    assertThat(experiment("allreduce -d int64").type()).isEqualTo(Type.LONG);
  }

  @Test
  void defaultSizesStopWhereMemoryEnds() {
    assertThat(experiment("allreduce").sizes().list()).hasSize(24).endsWith(64L << 20);
    assertThat(experiment("alltoall -np 8").sizes().list()).endsWith(8L << 20);
    assertThat(experiment("allreduce -np 128").sizes().list()).endsWith(32L << 20);
  }

  @Test
  void eachHostHoldsOnlyTheBuffersOfItsOwnRanks() {
    Experiment experiment = experiment("allreduce -np 4 --size 1G");
    assertThat(new Room(Censuses.of(4, "a=8192 b=8192")).fit(experiment)).isEqualTo(experiment);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Room(Censuses.of(4, "a=65536 b=8000")).fit(experiment))
        .withMessageEndingWith(
            "2 ranks take 4,096 MiB, and may have half of the 8,000 MiB of host b");
  }

  @Test
  void defaultSizesStopWhereTheSmallestHostsMemoryEnds() {
    Experiment fitted = new Room(Censuses.of(2, "a=65536 b=32")).fit(experiment("allreduce"));
    assertThat(fitted.sizes().list()).endsWith(8L << 20);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fft                                    | did you mean "ft"?
          alreduce                               | did you mean "allreduce"?
          allreduce --format ous                 | did you mean "osu"?
          allreduce --buffers array              | did you mean "arrays"?
          allreduce --type boolean               | unknown --type "boolean"
          allreduce --type int -d float          | give the type in one way
          allreduce --size 8:                    | "" is not a size
          allreduce --size 1.5M                  | "1.5M" is not a size
          allreduce --size 1M:8                  | the first size, 1M, is above the last, 8
          allreduce --size 4                     | less than one double
          allreduce --size 2000000G              | fits no memory
          alltoall --size 1000000G -np 1000      | one buffer alone
          allreduce --size 1G -np 8              | take 16,384 MiB, and may have half
          allreduce --size 8:4G                  | size 4G does not fit
          bcast --size 2G --buffers arrays       | an array at most 2147483639
          allreduce --size 8 -m 8                | give the sizes in one way
          allreduce -b 8 -e 1G -i 8              | more than 65536 sizes
          allreduce -b 8 -e 16 -i 0              | must be at least 1
          allreduce -i 0                         | -i 0: the value must be a whole number from 1
          allreduce -x -1                        | -x -1: the value must be a whole number from 0
          allreduce -x 1 -w 2                    | set the same thing
          allreduce -i                           | -i needs a value
          allreduce -g 8                         | use -np
          allreduce --format nccl -m 4           | groups calls
          allreduce -W 8                         | bandwidth benchmark only
          allreduce -f                           | needs a collective and --format osu
          latency -np 3                          | exactly 2 ranks, not 3
          barrier --format nccl                  | nccl-tests has no barrier test
          """)
  void badInputIsRefusedWithItsCause(String line, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> experiment(line))
        .withMessageContaining(cause);
  }
}
