package dev.tutti.cli.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What every rank runs.
 *
 * @param jvmFlags the user's own
 * @param classPath the user's own, without Tutti's library
 * @param main a class, or {@code --module=} and a module
 */
record Program(List<String> jvmFlags, List<Path> classPath, String main, List<String> arguments) {
  /** The {@code java} command of one of so many ranks, on the launcher's own JDK. */
  List<String> command(int ranks) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(RankFlags.of(ranks, jvmFlags));
    command.addAll(List.of("-cp", fullClassPath(), main));
    command.addAll(arguments);
    return command;
  }

  /** The library comes first: the class-data archive holds only for a path that starts with it. */
  String fullClassPath() {
    List<Path> entries = new ArrayList<>(ClassPath.library());
    entries.addAll(classPath);
    return ClassPath.join(entries);
  }
}
