package dev.tutti.transport.dial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.transport.dial.Wire.End;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The thread sleeps whenever it can do nothing. */
class RestTest {
  @RegisterExtension final Wire wire = new Wire();

  @Test
  void itSleepsWhenIdleAndWhenOutOfDescriptorsAndThenRecovers() throws Exception {
    Process starved = startStarved();
    wire.closing(starved::destroyForcibly);
    BufferedReader lines = starved.inputReader(UTF_8);
    String address = lines.readLine();
    dial(1, address).connected();
    Path thread = dialThread(starved);
    List<String> before;
    int looks = 0;
    do {
      assertThat(++looks).as("looks at a thread that never rests").isLessThan(10);
      before = sleeps(thread);
      Thread.sleep(1100);
    } while (!sleeps(thread).equals(before));

    tell(starved);
    assertThat(lines.readLine()).isEqualTo("full");
    End late = dial(2, address);
    Thread.sleep(300);
    long ticksBefore = ticks(thread);
    Thread.sleep(1000);
    assertThat(ticks(thread) - ticksBefore)
        .as("the CPU time that it took in a second, in hundredths")
        .isLessThan(10);
    tell(starved);
    assertThat(late.connected().rank()).isZero();
  }

  private End dial(int rank, String address) throws IOException {
    End end = wire.end().start(rank, address, "", "");
    end.board.dial(0);
    return end;
  }

  private static Process startStarved() throws IOException {
    return new ProcessBuilder(
            "sh",
            "-c",
            "ulimit -n 200 && exec \"$@\"",
            "sh",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Starved.class.getName())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private static void tell(Process process) throws IOException {
    process.getOutputStream().write(0);
    process.getOutputStream().flush();
  }

  private static Path dialThread(Process process) throws IOException {
    try (Stream<Path> tasks = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      for (Path task : tasks.toList()) {
        if (field(task.resolve("comm"), 0).equals("tutti-dial")) {
          return task;
        }
      }
    }
    throw new AssertionError("no thread is named tutti-dial");
  }

  /** How often a thread has left its core. */
  private static List<String> sleeps(Path thread) throws IOException {
    List<String> status = Files.readAllLines(thread.resolve("status"));
    return status.stream().filter(line -> line.contains("ctxt_switches")).toList();
  }

  /** Its user and system time: see proc_pid_stat(5). */
  private static long ticks(Path thread) throws IOException {
    Path stat = thread.resolve("stat");
    return Long.parseLong(field(stat, 13)) + Long.parseLong(field(stat, 14));
  }

  private static String field(Path file, int index) throws IOException {
    return Files.readString(file).strip().split(" ", -1)[index];
  }
}
