package dev.tutti.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tutti.Type;
import dev.tutti.bench.Runs.Outcome;
import dev.tutti.bench.Runs.Sabotage;
import dev.tutti.schedule.Collective;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepTest {
  private static final Sabotage ONE_BIT_ON_RANK_1 =
      (call, world, operands) -> {
        call.run();
        if (world.rank() == 1 && operands.output.count() > 5) {
          operands.output.set(5, operands.output.get(5) ^ 1);
        }
      };

  @ParameterizedTest
  @EnumSource(Collective.class)
  void everyCollectivePassesItsCheckInEveryFormat(Collective collective) {
    for (String options :
        new String[] {
          "-np 1",
          "-np 3",
          "-np 4 --buffers arrays",
          "-np 3 --format osu -i 2 -x 0",
          "-np 3 --format nccl -n 2",
          "--format nccl -n 2 --buffers arrays"
        }) {
      if (collective != Collective.BARRIER || !options.contains("nccl")) {
        String line = collective.label() + " --size 0,8,1000,70K " + options;
        assertThat(Runs.run(line).fault()).as(line).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "latency",
        "bandwidth",
        "latency --buffers arrays",
        "bandwidth -W 3 --buffers arrays"
      })
  void pairsPassTheirCheck(String benchmark) {
    Outcome outcome = Runs.run(benchmark + " --size 0,1,70K");
    assertThat(outcome.fault()).isEmpty();
    assertThat(outcome.output()).contains("Checked at every size").containsPattern("\n +70K +\\d");
  }

  @ParameterizedTest
  @EnumSource(value = Type.class, names = "BOOLEAN", mode = EnumSource.Mode.EXCLUDE)
  void everyTypeSumsRightlyAndOneWrongBitIsFound(Type type) {
    for (String buffers : new String[] {"library", "arrays"}) {
      String line = "allreduce -np 5 --size 4K --type " + type + " --buffers " + buffers;
      assertThat(Runs.run(line).fault()).isEmpty();
      assertThat(Runs.run(line, ONE_BIT_ON_RANK_1).fault().orElseThrow())
          .contains("allreduce of 4096 bytes", "element 5 on rank 1", "on all ranks: 1");
    }
  }

  @ParameterizedTest
  @EnumSource(value = Benchmark.class, names = "BARRIER", mode = EnumSource.Mode.EXCLUDE)
  void aCallThatDoesNothingIsWrongInEveryElement(Benchmark benchmark) {
    String line = benchmark.label() + " --size 1K";
    Experiment experiment = Runs.experiment(line);
    long elements = 0;
    for (int rank = 0; rank < 2; rank++) {
      elements += Layout.of(benchmark, experiment.loads().getFirst(), rank, 2).outputs();
    }
    assertThat(Runs.run(line, (_, _, _) -> {}).fault().orElseThrow()).endsWith(": " + elements);
  }

  @Test
  void aWrongResultEndsTheSweepAndShowsInEveryFormat() throws IOException {
    String line = "allreduce --type double --size 8:1K --format ";
    assertThat(Runs.run(line + "table", ONE_BIT_ON_RANK_1).output())
        .endsWith("WRONG RESULT\n")
        .doesNotContain("Checked");
    assertThat(Runs.run(line + "osu -c -i 1 -x 0", ONE_BIT_ON_RANK_1).output())
        .containsPattern("\n32 .* Pass\n64 .* Fail\nDATA VALIDATION ERROR: .* size 64.\n$");
    assertThat(Runs.run(line + "nccl", ONE_BIT_ON_RANK_1).output())
        .contains("     1\n# Out of bounds values : 2 FAILED\n");
    JsonNode json =
        new ObjectMapper().readTree(Runs.run(line + "json", ONE_BIT_ON_RANK_1).output());
    assertThat(json.findValuesAsText("wrong")).containsExactly("0", "0", "0", "1");
    assertThat(json.get("error").asText()).contains("element 5 on rank 1");
  }

  @Test
  void theIterationFlagsSetTheNumberOfCalls() {
    assertThat(calls("--format osu -i 30 -x 7") - calls("--format osu -i 10 -x 2")).isEqualTo(25);
    assertThat(calls("--format nccl -n 30 -w 7") - calls("--format nccl -n 10 -w 2"))
        .as("out of place and in place")
        .isEqualTo(2 * 25);
  }

  @Test
  void sumsInPlaceNeverOverflow() {
    AtomicInteger infinite = new AtomicInteger();
    Runs.run(
        "allreduce -np 3 --format nccl --size 64 -n 300",
        (call, _, operands) -> {
          call.run();
          if (!Float.isFinite(Float.intBitsToFloat((int) operands.output.get(0)))) {
            infinite.incrementAndGet();
          }
        });
    assertThat(infinite).hasValue(0);
  }

  private static int calls(String options) {
    AtomicInteger calls = new AtomicInteger();
    Runs.run(
        "allreduce -np 1 --size 8 " + options,
        (call, _, _) -> {
          calls.incrementAndGet();
          call.run();
        });
    return calls.get();
  }
}
