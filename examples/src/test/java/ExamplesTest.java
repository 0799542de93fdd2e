import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example from its source, as its comment says to. */
class ExamplesTest {
  private static final long DEADLINE_SECONDS = 100;

  @TempDir Path folder;

  private record Outcome(String iterations, String peak, String hash) {
    static Outcome at(String row, int column) {
      String[] words = row.strip().split(" +", -1);
      return new Outcome(words[column], words[column + 1], words[column + 2]);
    }
  }

  @Test
  void helloGetsTheSumThatPlainAdditionLoses() throws Exception {
    assertThat(run(3, "Hello.java"))
        .containsExactlyInAnyOrder(
            "rank 0 of 3 gave 1.0E16, and the sum is 1.0",
            "rank 1 of 3 gave 1.0, and the sum is 1.0",
            "rank 2 of 3 gave -1.0E16, and the sum is 1.0");
  }

  @Test
  void piRunsOnTheMpiPackage() throws Exception {
    assertThat(run(4, "Pi.java")).containsExactly("pi is about 3.1415926536");
  }

  @Test
  void onlyExactSumsMakeTheSolverIndependentOfTheRanks() throws Exception {
    List<String> rows = run(8, "ConjugateGradient.java").stream().skip(2).toList();
    assertThat(rows)
        .map(row -> row.strip().split(" ", 2)[0])
        .containsExactly("1", "2", "3", "5", "8");
    List<Outcome> exact = rows.stream().map(row -> Outcome.at(row, 1)).toList();
    List<Outcome> plain = rows.stream().map(row -> Outcome.at(row, 4)).toList();

    assertThat(exact).containsOnly(exact.getFirst());
    assertThat(plain).map(Outcome::hash).doesNotHaveDuplicates();
    assertThat(plain.stream().map(Outcome::iterations).distinct()).hasSizeGreaterThanOrEqualTo(3);

    double peak = Double.parseDouble(exact.getFirst().peak());
    assertThat(plain)
        .as("all solve the same problem")
        .allMatch(outcome -> Math.abs(Double.parseDouble(outcome.peak()) / peak - 1) < 1e-6);
  }

  private List<String> run(int ranks, String source) throws IOException, InterruptedException {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    Process launcher =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "-np",
                String.valueOf(ranks),
                source)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      assertThat(launcher.waitFor(DEADLINE_SECONDS, TimeUnit.SECONDS)).as("ends in time").isTrue();
    } finally {
      launcher.destroy();
    }
    assertThat(err).isEmptyFile();
    assertThat(launcher.exitValue()).isZero();
    return Files.readAllLines(out);
  }
}
