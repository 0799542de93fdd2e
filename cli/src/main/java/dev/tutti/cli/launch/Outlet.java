package dev.tutti.cli.launch;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One of the launcher's output streams, which many writers share without mixing their lines. */
final class Outlet {
  private final OutputStream out;
  private final Consumer<IOException> onFailure;

  /** Who wrote last, if that left a line without its newline. */
  private @Nullable Object unfinished;

  private boolean broken;

  Outlet(OutputStream out, Consumer<IOException> onFailure) {
    this.out = out;
    this.onFailure = onFailure;
  }

  /** Writes at once. After a failure it drops everything, so that no rank blocks on its pipe. */
  synchronized void write(Object writer, byte[] bytes) {
    if (broken || bytes.length == 0) {
      return;
    }
    try {
      if (unfinished != null && !unfinished.equals(writer)) {
        out.write('\n');
      }
      out.write(bytes);
      unfinished = bytes[bytes.length - 1] == '\n' ? null : writer;
    } catch (IOException e) {
      broken = true;
      onFailure.accept(e);
    }
  }
}
