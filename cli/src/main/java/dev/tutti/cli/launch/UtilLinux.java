package dev.tutti.cli.launch;

import java.io.File;
import java.io.IOException;

/** The programs of util-linux that the launcher starts processes with. */
final class UtilLinux {
  private UtilLinux() {}

  /** Looks on this process's own path, since {@code -x} may give the ranks another. */
  static String find(String tool) throws IOException {
    for (String folder : System.getenv().getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
      File file = new File(folder, tool);
      if (!folder.isEmpty() && file.canExecute()) {
        return file.getAbsolutePath();
      }
    }
    throw new IOException("cannot find " + tool + " on the PATH: install util-linux");
  }
}
