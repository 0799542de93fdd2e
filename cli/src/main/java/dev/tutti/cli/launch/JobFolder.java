package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A job's private temporary folder.
 *
 * <p>A shell in a session of its own removes it when the launcher's end of a pipe closes. That also
 * happens when the launcher is killed, which no shutdown hook could cover.
 */
final class JobFolder implements AutoCloseable {
  /** A socket's path holds 107 bytes, of which our own two names take up to 34. */
  private static final int MAX_PARENT_BYTES = 70;

  private static final String REMOVE_AT_END_OF_INPUT = "read -r _; exec rm -rf -- \"$1\"";

  private final Path path;
  private final Process remover;

  JobFolder() throws IOException {
    Path parent = parent();
    try {
      path = Files.createTempDirectory(parent, "tutti-");
    } catch (IOException e) {
      throw new IOException("cannot make a folder in " + parent + ": set TMPDIR to another", e);
    }
    remover =
        new ProcessBuilder("setsid", "sh", "-c", REMOVE_AT_END_OF_INPUT, "sh", path.toString())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
  }

  private static Path parent() {
    String chosen = System.getenv().getOrDefault("TMPDIR", "");
    Path folder = Path.of(chosen).toAbsolutePath();
    boolean fits = folder.toString().getBytes(UTF_8).length <= MAX_PARENT_BYTES;
    return !chosen.isEmpty() && fits ? folder : Path.of("/tmp");
  }

  Path socket() {
    return path.resolve("socket");
  }

  Path classes() {
    return path.resolve("classes");
  }

  /** Returns once the folder is gone. */
  @Override
  public void close() throws IOException {
    remover.getOutputStream().close();
    remover.onExit().join();
  }
}
