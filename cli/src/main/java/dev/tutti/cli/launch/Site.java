package dev.tutti.cli.launch;

import dev.tutti.startup.LauncherProtocol.Roster;
import java.io.IOException;

/** One host's part of a job. It answers with {@link News}, starting with {@link News.Opened}. */
sealed interface Site permits LocalSite, RemoteSite {
  /** Checks that the host can run its ranks, and answers {@link News.Ready} or why not. */
  void assign(Assignment assignment) throws IOException;

  /** Starts the ranks. The calling thread must outlive them. */
  void start() throws IOException;

  /** Lets the ranks that wait to join go on. */
  void admit(Roster roster);

  /** Says that the job is over here. It does not wait, and any thread may call it, at any time. */
  void stop();

  /** After {@link #stop}, returns once no rank is left and all their output has been passed on. */
  void awaitEnd() throws IOException, InterruptedException;

  /** What the host has said outside the protocol, to follow the cause of a failure; or nothing. */
  default String lastWords() {
    return "";
  }
}
