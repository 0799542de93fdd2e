package dev.tutti.cli.launch;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs a job on this host, and returns its exit status. The ranks' output goes to this process's
 * own, and their class path starts with Tutti's library. Faulty options or programs throw {@link
 * BadInputException} before any rank starts.
 */
public final class Launcher {
  /** After a signal the launcher exits within this time, even if nobody reads its output. */
  private static final long SHUTDOWN_SECONDS = 5;

  private Launcher() {}

  /** Runs on each rank what a {@code java} command would, given these arguments. */
  public static int runJava(LaunchOptions options, List<String> javaArguments)
      throws IOException, InterruptedException {
    RunningJob job = new RunningJob(JobLayout.of(options));
    CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();
    Runnable onSignal =
        () -> {
          if (!cleanedUp.isDone()) {
            job.interrupt();
            cleanedUp.completeOnTimeout(false, SHUTDOWN_SECONDS, TimeUnit.SECONDS).join();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onSignal, "tutti-shutdown"));
    try (JobFolder folder = new JobFolder()) {
      return job.run(JavaArguments.resolve(javaArguments, folder.classes()), folder.socket());
    } finally {
      cleanedUp.complete(true);
    }
  }
}
