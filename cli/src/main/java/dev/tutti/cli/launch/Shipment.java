package dev.tutti.cli.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How a program gets to another host. The classes of a source file travel with it, and its class
 * path must be there already.
 */
final class Shipment {
  private Shipment() {}

  /** On the launcher's host. */
  static Order.Assign pack(Assignment assignment) throws IOException {
    Program program = assignment.program();
    Map<String, byte[]> classes = new HashMap<>();
    // As for java itself, an entry that exists nowhere does no harm.
    List<Path> required = new ArrayList<>(program.classPath());
    required.removeIf(entry -> !exists(entry));
    if (program.compiled().isPresent()) {
      Path folder = program.compiled().get();
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          classes.put(folder.relativize(file).toString(), Files.readAllBytes(file));
        }
      }
      // The working directory is the class path of a user who gave none.
      required.remove(Path.of("").toAbsolutePath());
    }
    return new Order.Assign(assignment, classes, required);
  }

  /**
   * On the agent's host.
   *
   * @throws BadInputException if the class path is not there
   */
  static Assignment unpack(Order.Assign order) throws IOException {
    Program program = order.assignment().program();
    boolean hasNothing =
        program.compiled().isEmpty() && program.classPath().stream().noneMatch(Shipment::exists);
    for (Path entry : hasNothing ? program.classPath() : order.required()) {
      if (!exists(entry)) {
        throw new BadInputException(
            "the class path entry %s is missing: share or copy it, to the same path on every host"
                .formatted(entry));
      }
    }
    for (Map.Entry<String, byte[]> entry : order.classes().entrySet()) {
      Path file = program.compiled().orElseThrow().resolve(entry.getKey());
      Files.createDirectories(file.resolveSibling(""));
      Files.write(file, entry.getValue());
    }
    return order.assignment();
  }

  /** A wildcard is left for {@code java} to expand where the launcher lacks its folder. */
  private static boolean exists(Path entry) {
    return Files.exists(entry.endsWith("*") ? entry.resolveSibling("") : entry);
  }
}
