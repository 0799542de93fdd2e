package dev.tutti.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.cli.launch.ClassPath;
import dev.tutti.os.Host;
import dev.tutti.startup.Bootstrap;
import dev.tutti.startup.Bootstraps;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Programs for the tests of launches on several hosts. They use the launcher and no transport. */
enum HostScenario {
  /** Prints its rank, whether the job spans hosts, and the host of every rank. */
  GATHER,
  /** Prints its arguments, the variables A, B and TUTTI_SUM, and its working directory. */
  ECHO,
  /** Prints its rank and the checksum of its standard input. */
  DIGEST_INPUT,
  /** Prints its process id and the job's secret, and never ends. */
  SECRET,
  /** The last rank exits or aborts with 7, or leaves without joining, while the others wait. */
  FAIL;

  public static void main(String[] words) throws Exception {
    List<String> arguments = Arrays.asList(words).subList(1, words.length);
    Bootstrap launcher = Bootstraps.ofThisProcess();
    int rank = launcher.rank();
    switch (valueOf(words[0])) {
      case GATHER ->
          System.out.println(
              rank + " " + launcher.spansHosts() + " " + launcher.allGather(Host.name()));
      case ECHO -> {
        Stream<String> values = Stream.of("A", "B", "TUTTI_SUM").map(System::getenv);
        String line = arguments + " " + values.toList() + " " + Path.of("").toAbsolutePath();
        System.out.write((line + "\n").getBytes(UTF_8));
        System.out.flush();
      }
      case DIGEST_INPUT -> System.out.println(rank + " " + digest(System.in.readAllBytes()));
      case SECRET -> {
        List<String> _ = launcher.allGather("");
        System.out.println(
            ProcessHandle.current().pid() + " " + HexFormat.of().formatHex(launcher.secret()));
        Thread.sleep(Long.MAX_VALUE);
      }
      case FAIL -> {
        if (rank < launcher.size() - 1) {
          List<String> _ = launcher.allGather("");
        }
        System.err.print("last words");
        switch (arguments.getFirst()) {
          case "exit" -> System.exit(7);
          case "abort" -> launcher.abort(7, "no luck");
          default -> {}
        }
      }
    }
  }

  static long digest(byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return checksum.getValue();
  }

  /** The arguments of {@code tutti} that run it, after some options with blanks between them. */
  String[] with(String options, String... arguments) {
    return with(List.of(options.split(" ", -1)), arguments);
  }

  String[] with(List<String> options, String... arguments) {
    String classes = ClassPath.locationOf(HostScenario.class).toString();
    List<String> program = List.of("-cp", classes, HostScenario.class.getName(), name());
    return Stream.of(List.of("run"), options, program, List.of(arguments))
        .flatMap(List::stream)
        .toArray(String[]::new);
  }
}
