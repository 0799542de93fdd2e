package dev.tutti.cli.launch;

import java.io.IOException;
import java.util.List;

/**
 * Runs a job, and returns its exit status. The ranks' output goes to this process's own, and their
 * class path starts with Tutti's library. Faulty options or programs throw {@link
 * BadInputException} before any rank starts.
 */
public final class Launcher {
  private Launcher() {}

  /** Runs on each rank what a {@code java} command would, given these arguments. */
  public static int runJava(LaunchOptions options, List<String> javaArguments)
      throws IOException, InterruptedException {
    RunningJob job = new RunningJob(options.plan(), options.setup(), options.launchAgent());
    try (SignalGuard _ = new SignalGuard(job::interrupt);
        JobFolder folder = new JobFolder()) {
      return job.run(javaArguments, folder);
    }
  }
}
