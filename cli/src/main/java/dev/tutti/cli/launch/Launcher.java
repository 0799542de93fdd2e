package dev.tutti.cli.launch;

import java.io.IOException;
import java.nio.file.Path;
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

  private interface Source {
    Program resolve(Path classFolder) throws IOException;
  }

  private Launcher() {}

  /** Runs a compiled class. */
  public static int run(
      LaunchOptions options, List<Path> classPath, String mainClass, List<String> arguments)
      throws IOException, InterruptedException {
    return launch(options, _ -> new Program(List.of(), classPath, mainClass, arguments));
  }

  /** Runs what a {@code java} command would, given these arguments. */
  public static int runJava(LaunchOptions options, List<String> javaArguments)
      throws IOException, InterruptedException {
    return launch(options, classFolder -> JavaArguments.resolve(javaArguments, classFolder));
  }

  private static int launch(LaunchOptions options, Source source)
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
      return job.run(source.resolve(folder.classes()), folder.socket());
    } finally {
      cleanedUp.complete(true);
    }
  }
}
