package dev.tutti.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tutti.bench.Row.Result;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Prints made-up times, so that every column and every formula has one right answer. */
class ReportTest {
  private static final Timing RANKS = Timing.ofRanks(new long[] {100_000, 600_000, 200_000}, 3);
  private static final Timing BATCHES =
      Timing.ofBatches(new long[] {900_000, 190_000, 200_000, 100, 220_000}, 2);

  @Test
  void theTableGivesTheMedianAndTheWidthOfTheMiddleHalf() {
    assertThat(print("allgather -np 4 --size 1M", BATCHES))
        .startsWith("allgather: 4 ranks, byte, library buffers\n")
        .containsPattern("\n +1M +100.0 +15.0% +41.94 +ring\n");
  }

  @Test
  void jsonHoldsTheTablesFigures() throws IOException {
    JsonNode json =
        new ObjectMapper().readTree(print("allreduce --size 1000 --format json", BATCHES));
    assertThat(json.toString())
        .isEqualTo(
            """
            {"benchmark":"allreduce","ranks":2,"hosts":1,\
            "type":"double","buffers":"library","sum":"exact",\
            "rows":[{"bytes":1000,"algorithm":"ring","median_us":100.0,"spread":0.15,"gb_per_s":0.01,\
            "batches":5,"calls_per_batch":2,"wrong":0}]}\
            """);
  }

  @Test
  void osuGivesTheMeanAndTheExtremesOfRanks() {
    assertThat(print("allreduce -np 3 --format osu -m 1024:1024 -f -c", RANKS))
        .isEqualTo(
            """

            # OSU MPI Allreduce Latency Test v7.4
            # Measured by tutti bench: 3 ranks, float, library buffers, exact sums
            # Datatype: MPI_FLOAT.
            # Size         Avg Latency(us)     Min Latency(us)     Max Latency(us)  Iterations          Validation
            1024                    100.00               33.33              200.00           3                Pass
            """);
  }

  @Test
  void osusBarrierHasNoSize() {
    assertThat(print("barrier --format osu", RANKS))
        .endsWith("\n# Avg Latency(us)\n           100.00\n");
  }

  @Test
  void osusBandwidthCountsWindowsInMillionsOfBytes() {
    assertThat(print("bandwidth --format osu --size 1K", RANKS))
        .endsWith("# Size        Bandwidth (MB/s)\n1024                    655.36\n");
  }

  @Test
  void ncclHasTwoGroupsOfColumnsAndItsClosingLines() {
    Timing slower = Timing.ofRanks(new long[] {12_345_600}, 1);
    assertThat(print("allreduce -np 4 --format nccl -b 1M -e 1M -f 2", RANKS, slower))
        .contains("minBytes 1048576 maxBytes 1048576 step: 2(factor) warmup iters: 1 iters: 20 ")
        .containsPattern("\n#  Rank  1 Group  0 Pid     43 on ")
        .endsWith(
            """
            #                                                              out-of-place                       in-place         \s
            #       size         count      type   redop    root     time   algbw   busbw  #wrong     time   algbw   busbw  #wrong\s
            #        (B)    (elements)                               (us)  (GB/s)  (GB/s)             (us)  (GB/s)  (GB/s)        \s
                 1048576        262144     float     sum      -1   100.00   10.49   15.73       0  12345.6    0.08    0.13       0
            # Out of bounds values : 0 OK
            # Avg bus bandwidth    : 7.92802\s
            #
            # Collective test concluded: all_reduce_perf
            #

            """);
  }

  @ParameterizedTest
  @CsvSource({
    "allgather,      1048576 65536 float none -1 100.00 10.49 7.86 0",
    "alltoall,       1048576 65536 float none -1 100.00 10.49 7.86 0",
    "reduce-scatter, 1048576 65536 float sum -1 100.00 10.49 7.86 0",
    "scatter,        1048576 65536 float none 0 100.00 10.49 7.86 0",
    "reduce,         1048576 262144 float sum 0 100.00 10.49 10.49 0",
    "broadcast,      1048576 262144 float none 0 100.00 10.49 10.49 0"
  })
  void ncclCountsOneShareAndAppliesEachBusFactor(String name, String row) {
    assertThat(print(name + " -np 4 --format nccl --size 1M", RANKS).replaceAll(" +", " "))
        .contains("\n " + row + "\n");
  }

  @Test
  void ncclsNumbersGiveUpDecimalsToKeepTheirWidth() {
    assertThat(NcclReport.fit(1234567.8, 7)).isEqualTo("1234568");
    assertThat(NcclReport.fit(12345678, 7)).isEqualTo("1.2e+07");
    assertThat(NcclReport.general(1200)).isEqualTo("1200");
    assertThat(NcclReport.general(8388608)).isEqualTo("8.38861e+06");
    assertThat(NcclReport.general(0.00002)).isEqualTo("2e-05");
  }

  @Test
  void everyFormatSaysWhereTheRanksRan() throws IOException {
    String hosts = "a=1024 b=1024";
    assertThat(printOn(hosts, "allreduce -np 3", BATCHES))
        .startsWith("allreduce: 3 ranks on 2 hosts, ");
    assertThat(printOn(hosts, "allreduce -np 3 --format osu", RANKS))
        .contains("3 ranks on 2 hosts, ");
    assertThat(printOn(hosts, "allreduce -np 3 --format nccl", RANKS))
        .containsPattern("Pid +42 on +a .*\n.*Pid +43 on +b .*\n.*Pid +44 on +a ");
    assertThat(
            new ObjectMapper()
                .readTree(printOn(hosts, "allreduce --format json", BATCHES))
                .get("hosts")
                .asInt())
        .isEqualTo(2);
  }

  private static String print(String line, Timing... timings) {
    return printOn("a=1024", line, timings);
  }

  private static String printOn(String hosts, String line, Timing... timings) {
    Experiment experiment = Runs.experiment(line);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Report report =
        Report.of(
            experiment,
            true,
            Censuses.of(experiment.ranks(), hosts),
            new PrintStream(bytes, true, StandardCharsets.UTF_8));
    List<Result> results =
        Arrays.stream(timings).map(timing -> new Result(timing, 0, Optional.empty())).toList();
    Row row = new Row(experiment.loads().getFirst(), Optional.of("ring"), results);
    report.begin();
    report.add(row);
    report.end(List.of(row));
    return bytes.toString(StandardCharsets.UTF_8);
  }
}
