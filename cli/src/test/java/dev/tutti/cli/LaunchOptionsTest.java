package dev.tutti.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.cli.Cli.Result;
import dev.tutti.os.Host;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchOptionsTest {
  @TempDir Path folder;
  private Cli cli;

  @BeforeEach
  void prepare() {
    cli = new Cli(folder);
  }

  @Test
  void flagsWinOverExportsAndExportsOverTheEnvironment() throws Exception {
    cli.variable("A", "1").variable("B", "2").variable("TUTTI_SUM", "wrong");
    String options = "-np 1 -x A -x B=x=y -x C= -x PATH=/none -x TUTTI_SUM=exact --sum fast";
    String[] command = Scenario.VARIABLES.with(options, "A", "B", "C", "PATH", "TUTTI_SUM");
    assertThat(cli.run(command).succeeded().lines()).containsExactly("[1, x=y, , /none, fast]");
  }

  @Test
  void settingsReachTheRanks() throws Exception {
    String options = "-np 1 --transport shm --shared-heap 3M";
    assertThat(cli.run(Scenario.SETTINGS.with(options)).succeeded().lines())
        .containsExactly("" + (3 << 20));
  }

  @Test
  void aForcedAlgorithmThatRoundsPartialSumsRunsOnlyUnderSumFast() throws Exception {
    assertThat(cli.run(Scenario.SUM.with("-np 3")).succeeded().lines())
        .containsExactly("2", "2", "2");

    String forced = "-np 3 --algorithm allreduce=recursive-doubling --algorithm gather=direct";
    Result refused = cli.run(Scenario.SUM.with(forced));
    assertThat(refused.status()).isEqualTo(1);
    assertThat(refused.err()).contains("allreduce=recursive-doubling", "--sum fast");

    assertThat(cli.run(Scenario.SUM.with(forced + " --sum fast")).succeeded().lines())
        .containsExactly("0", "0", "0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -np 0                       | must be 1 to 4096
          -np two                     | 'two' is not an int
          --summ fast                 | --sum
          --sum fats                  | did you mean "fast"
          --transport tpc             | did you mean "tcp"
          -x TUTTI_SUN=fast           | did you mean "TUTTI_SUM"
          -x NOT_SET_ANYWHERE         | no such variable
          --bind-to cores             | core or none
          -wdir nowhere               | nowhere is missing
          -np 4096 --bind-to core     | --oversubscribe
          """)
  void aFaultyOptionExitsWith2BeforeAnyRankStarts(String options, String complaint)
      throws Exception {
    Result result = cli.run(Scenario.HELLO.with(options));
    assertThat(result.err()).startsWith("tutti: ").contains(complaint).doesNotContain("\tat ");
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void ranksThatFitDivideTheCpusAndOthersAreUnbound() throws Exception {
    BigInteger allowed = Host.allowedCpus();
    int first = allowed.getLowestSetBit();
    int last = allowed.bitLength() - 1;
    BigInteger one = BigInteger.ZERO.setBit(first);
    BigInteger other = BigInteger.ZERO.setBit(last);
    BigInteger both = one.or(other);
    cli.inShell("exec taskset -c %d,%d \"$@\"".formatted(first, last));

    assertThat(cpus("-np 2")).containsExactlyInAnyOrder(one, other);
    assertThat(cpus("-np 2 --bind-to none")).containsExactly(both, both);
    assertThat(cpus("-np 3")).containsExactly(both, both, both);
    assertThat(cpus("-np 3 --bind-to core --oversubscribe"))
        .containsExactlyInAnyOrder(one, other, one);
  }

  @Test
  void mpirunsFlagsShowTheBindingAndChooseTheWorkingDirectory() throws Exception {
    int cpu = Host.allowedCpus().getLowestSetBit();
    cli.inShell("exec taskset -c " + cpu + " \"$@\"");
    Path work = Files.createDirectory(folder.resolve("work"));
    Result result = cli.run(HostScenario.ECHO.with("--report-bindings -wdir work"));
    assertThat(result.err()).isEqualTo("tutti: rank 0 may run on CPUs " + cpu + "\n");
    assertThat(result.out()).endsWith(" " + work + "\n");
  }

  @Test
  void heapsShareTheMemoryUnlessTheUserSetsThem() throws Exception {
    assertThat(cli.run(Scenario.HEAP.with("-np 5")).succeeded().lines())
        .hasSize(5)
        .allMatch(line -> Long.parseLong(line) < Host.memory() / 9);
    String[] own = Scenario.HEAP.with("-np 1 java -Xmx64m -XX:+UseG1GC");
    assertThat(cli.run(own).succeeded().lines()).containsExactly("" + (64 << 20));
  }

  @Test
  void aTemporaryFolderTooDeepForASocketDoesNoHarm() throws Exception {
    cli.variable("TMPDIR", Files.createDirectory(folder.resolve("d".repeat(120))).toString());
    assertThat(cli.run(Scenario.HELLO.with("-np 1")).succeeded().lines()).containsExactly("0/1 []");
  }

  private List<BigInteger> cpus(String options) throws Exception {
    return cli.run(Scenario.CPUS.with(options)).succeeded().lines().stream()
        .map(BigInteger::new)
        .toList();
  }
}
