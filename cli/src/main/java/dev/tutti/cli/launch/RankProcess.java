package dev.tutti.cli.launch;

import static java.util.stream.Collectors.joining;

import dev.tutti.settings.Settings;
import dev.tutti.startup.LauncherProtocol.Seat;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;

/** One rank's JVM, and the forwarders of its output. */
record RankProcess(Process process, Forwarder out, Forwarder err) {
  /**
   * Starts a rank. The kernel kills it when the calling thread ends, however that comes about, so
   * that thread must outlive the job.
   */
  static RankProcess start(Seat seat, JobLayout layout, Program program, Outlet out, Outlet err)
      throws IOException {
    // Each tool replaces itself with the next, so the process id stays the JVM's. Binding comes
    // before the JVM, which sizes its collector and its thread pools by the CPUs that it sees.
    List<Integer> cpus = layout.cpus().get(seat.rank());
    List<String> command = new ArrayList<>(List.of(onPath("setpriv"), "--pdeathsig", "KILL"));
    command.addAll(
        List.of(onPath("taskset"), "-c", cpus.stream().map(String::valueOf).collect(joining(","))));
    command.addAll(program.command(seat.size()));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(layout.variables());
    builder.environment().put(Settings.LAUNCHER_VARIABLE, seat.encode());
    builder.redirectInput(
        seat.rank() == 0 ? Redirect.INHERIT : Redirect.from(new File("/dev/null")));
    Process process = builder.start();
    String tag = layout.tagOutput() ? "[" + seat.rank() + "] " : "";
    return new RankProcess(
        process,
        new Forwarder(process.getInputStream(), out, tag, ""),
        new Forwarder(process.getErrorStream(), err, tag, RankFlags.INCUBATOR_WARNING + "\n"));
  }

  /** Looks on the launcher's own path, since {@code -x} may give the ranks another. */
  private static String onPath(String tool) throws IOException {
    for (String folder : System.getenv().getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
      File file = new File(folder, tool);
      if (!folder.isEmpty() && file.canExecute()) {
        return file.getPath();
      }
    }
    throw new IOException("cannot find " + tool + " on the PATH: install util-linux");
  }

  /** Waits for the last output of a rank that has ended. */
  void drain() throws InterruptedException {
    out.drain();
    err.drain();
  }
}
