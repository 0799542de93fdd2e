package dev.tutti.bench.ft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tutti.Tutti;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the benchmark with ranks as threads. */
class FtTest {
  @ParameterizedTest
  @CsvSource({"S, 2", "S, 3", "S, 4", "S, 7", "W, 3", "W, 32"})
  void anyNumberOfRanksVerifiesWithTheBitsOfOne(String problem, int ranks) throws IOException {
    JsonNode alone = run(problem, 1);
    JsonNode together = run(problem, ranks);
    assertThat(alone.get("verified").asBoolean()).isTrue();
    assertThat(together.get("verified").asBoolean()).isTrue();
    assertThat(together.get("checksums")).hasSize(6).isEqualTo(alone.get("checksums"));
    assertThat(together.get("alltoall_seconds").asDouble())
        .isStrictlyBetween(0.0, together.get("seconds").asDouble());
  }

  @ParameterizedTest
  @EnumSource(Problem.class)
  void everyStepHasAReference(Problem problem) {
    assertThat(problem.references()).hasSize(problem.steps);
  }

  @Test
  void theFieldCanBeEnteredPastThePointsThatAnIntCounts() {
    long point = Problem.D.points() - 1;
    BigInteger modulus = BigInteger.TWO.pow(46);
    BigInteger state =
        BigInteger.valueOf(5)
            .modPow(BigInteger.valueOf(13 * ((1L << 32) - 1)), modulus)
            .multiply(BigInteger.valueOf(314_159_265))
            .mod(modulus);
    assertThat(new RandomField(point).next()).isEqualTo(state.doubleValue() / 0x1p46);
  }

  @Test
  void offsetsAndCountsOfTheLargestClassDoNotOverflow() {
    Slabs alone = new Slabs(Problem.D, 0, 1);
    assertThat(alone.zSlabBytes()).isEqualTo(32L << 30).isEqualTo(alone.ySlabBytes());
    assertThat(alone.inZSlab(1023, 1023))
        .isEqualTo((32L << 30) - alone.rowBytes())
        .isEqualTo(alone.inYSlab(1023, 1023));
    assertThat(alone.zSlabBlocks()).containsExactly(1L << 32).isEqualTo(alone.ySlabBlocks());
  }

  private static JsonNode run(String problem, int ranks) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(bytes, true, UTF_8);
    FtInvocation invocation = new FtInvocation(problem, true, "test");
    Tutti.run(ranks, world -> assertThat(FtRank.run(invocation, world, out)).isEmpty());
    return new ObjectMapper().readTree(bytes.toString(UTF_8));
  }
}
