package dev.tutti.transport.ucx;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Other processes. A JVM holds one UCX, and UCX reads its variables once, so tests fork. */
final class Fork {
  private static final long DEADLINE_SECONDS = 110;

  private Fork() {}

  static ProcessBuilder java(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:+UseSerialGC", "-ea"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** Gives a process these lanes, whatever the variables of this one say. */
  static ProcessBuilder on(String lanes, ProcessBuilder process) {
    process.environment().keySet().removeIf(name -> name.startsWith("UCX_"));
    process.environment().put("UCX_TLS", lanes);
    return process;
  }

  /** All that a process prints. It must succeed in time. */
  static String output(ProcessBuilder builder) throws IOException, InterruptedException {
    Path log = Files.createTempFile("tutti-ucx", ".log");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = process.waitFor(DEADLINE_SECONDS, SECONDS);
      String output = Files.readString(log);
      assertThat(ended).as("ends in time, after: %s", output).isTrue();
      assertThat(process.exitValue()).as("the status, after: %s", output).isZero();
      return output;
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
