package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The launcher's standard output and standard error. */
final class JobOutput {
  private final Outlet out;
  private final Outlet err;

  JobOutput(Consumer<IOException> onFailure) throws IOException {
    this.out = new Outlet(new FileOutputStream(FileDescriptor.out), onFailure);
    // Under 2>&1, and on a terminal, the two streams could tear each other's lines.
    boolean merged = Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
    this.err = merged ? out : new Outlet(new FileOutputStream(FileDescriptor.err), onFailure);
  }

  /** Each stream of each rank is a writer of its own. */
  void write(News.Output output) {
    if (output.isError()) {
      err.write(-1 - output.rank(), output.lines());
    } else {
      out.write(output.rank(), output.lines());
    }
  }

  /** One line in the launcher's own name. */
  void say(String line) {
    print("tutti: " + line + "\n");
  }

  /** The launcher's own text, on standard error. */
  void print(String text) {
    err.write(this, text.getBytes(UTF_8));
  }
}
