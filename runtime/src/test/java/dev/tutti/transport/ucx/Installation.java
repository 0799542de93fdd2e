package dev.tutti.transport.ucx;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The builds of UCX that are tested. */
enum Installation {
  DEBIAN("/usr", "lib/" + multiarch(), "install libucx-dev"),
  CONDA(
      Objects.requireNonNullElse(System.getenv("CONDA_UCX_PREFIX"), "$CONDA_UCX_PREFIX"),
      "lib",
      "set CONDA_UCX_PREFIX to an environment with conda-forge's ucx");

  private final Path prefix;
  private final String libraries;
  private final String remedy;

  Installation(String prefix, String libraries, String remedy) {
    this.prefix = Path.of(prefix);
    this.libraries = libraries;
    this.remedy = remedy;
  }

  String library() {
    Path library = prefix.resolve(libraries).resolve("libucp.so.0");
    require(library, remedy);
    return library.toString();
  }

  Path headers() {
    require(prefix.resolve("include/ucp/api/ucp.h"), remedy);
    return prefix.resolve("include");
  }

  /** Skips the test if a file is missing, except in CI, which must run it. */
  static void require(Path file, String remedy) {
    if (!Files.exists(file)) {
      String reason = file + " is missing: " + remedy;
      if ("true".equals(System.getenv("CI"))) {
        fail(reason);
      }
      abort(reason);
    }
  }

  private static String multiarch() {
    return System.getProperty("os.arch").replace("amd64", "x86_64") + "-linux-gnu";
  }
}
