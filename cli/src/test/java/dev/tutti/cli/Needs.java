package dev.tutti.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What a test needs of the machine. Without it the test is skipped, or under CI=true it fails. */
final class Needs {
  private Needs() {}

  static void that(boolean holds, String reason) {
    if ("true".equals(System.getenv("CI"))) {
      assertTrue(holds, reason + ", and CI must run every test");
    }
    assumeTrue(holds, reason);
  }

  static void root() throws IOException {
    that(isRoot(), "it needs root");
  }

  static boolean isRoot() throws IOException {
    return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
  }

  /** The full path of a program, which may be one of the administrator's. */
  static String program(String name, String debianPackage) {
    Optional<Path> found =
        Stream.of((System.getenv("PATH") + ":/usr/sbin:/sbin").split(":", -1))
            .map(folder -> Path.of(folder, name))
            .filter(file -> file.isAbsolute() && Files.isExecutable(file))
            .findFirst();
    that(found.isPresent(), "it needs " + name + ", from " + debianPackage);
    return found.orElseThrow().toString();
  }
}
