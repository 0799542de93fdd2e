package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/** A job's standard output and standard error. */
final class JobOutput {
  private final Outlet out;
  private final Outlet err;

  JobOutput(OutputStream out, OutputStream err, Consumer<IOException> onFailure) {
    this.out = new Outlet(out, onFailure);
    this.err = err.equals(out) ? this.out : new Outlet(err, onFailure);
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
