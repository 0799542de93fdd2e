package dev.tutti.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.cli.Cli.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamsTest {
  @TempDir Path folder;
  private Cli cli;

  @BeforeEach
  void prepare() {
    cli = new Cli(folder);
  }

  @Test
  void linesAreNeverTornEvenWhenBothStreamsShareAPipe() throws Exception {
    cli.inShell("\"$@\" 2>&1 | cat");
    List<String> lines = cli.run(Scenario.CHATTER.with("-np 3 --tag-output")).succeeded().lines();
    for (int rank = 0; rank < 3; rank++) {
      String shortLine = "[" + rank + "] " + ("" + rank).repeat(30);
      String longLine = "[" + rank + "] " + ("" + rank).repeat(3 << 20);
      assertThat(lines.stream().filter(shortLine::equals).count())
          .isEqualTo(Scenario.CHATTER_LINES - 1);
      assertThat(lines.stream().filter(longLine::equals).count()).isOne();
    }
    assertThat(lines.size()).isEqualTo(3 * Scenario.CHATTER_LINES);
  }

  @Test
  void bytesPassUnchangedToASlowReader() throws Exception {
    byte[] bytes = new byte[100_000];
    new Random(1).nextBytes(bytes);
    bytes[bytes.length - 1] = '\r';
    Files.write(folder.resolve("data"), bytes);
    cli.inShell("\"$@\" | { sleep 3; cat; }");
    String out = cli.run(Scenario.CAT.with("-np 1", "data")).succeeded().out();
    assertThat(Arrays.mismatch(out.getBytes(ISO_8859_1), bytes)).isEqualTo(-1);
  }

  @Test
  void lastLinesWithoutANewlineDoNotRunTogether() throws Exception {
    Files.writeString(folder.resolve("data"), "end");
    assertThat(cli.run(Scenario.CAT.with("-np 2", "data")).succeeded().out()).isEqualTo("end\nend");
  }

  @Test
  void onlyRankZeroGetsStandardInput() throws Exception {
    cli.inShell("printf text | \"$@\"");
    assertThat(cli.run(Scenario.READ_INPUT.with("-np 2")).succeeded().lines())
        .containsExactlyInAnyOrder("0 read text", "1 read ");
  }

  @Test
  void aClosedOutputEndsTheJob() throws Exception {
    Result result = cli.inShell("\"$@\" | head -1").run(Scenario.FLOOD.with("-np 2"));
    assertThat(result.lines()).containsExactly("more");
    assertThat(result.err()).startsWith("tutti: cannot write the job's output").hasLineCount(1);
    assertThat(result.status()).isEqualTo(141);
  }

  @Test
  void aChildThatKeepsARanksOutputOpenDoesNotHoldUpTheJob() throws Exception {
    long child = Long.parseLong(cli.run(Scenario.DETACH.with("-np 1")).succeeded().out());
    assertThat(ProcessHandle.of(child).orElseThrow().destroy()).isTrue();
  }
}
