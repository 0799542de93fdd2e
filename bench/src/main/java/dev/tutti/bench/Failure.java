package dev.tutti.bench;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import java.util.Optional;
import java.util.function.Function;

/**
 * Why a benchmark does not exit with 0. Every rank comes to the same one.
 *
 * @param status the exit status
 */
public record Failure(int status, String cause) {
  /** The benchmark ran, and its result was wrong. */
  public static Failure wrongResult(String cause) {
    return new Failure(1, cause);
  }

  /** The job's hosts or settings do not allow what was asked for. */
  public static Failure refusal(String cause) {
    return new Failure(2, cause);
  }

  /** Runs a benchmark as this process's rank. If it fails, the root alone says why, and exits. */
  public static void exitOn(Function<Communicator, Optional<Failure>> benchmark) {
    Optional<Failure> failure;
    boolean isRoot;
    try (Communicator world = Tutti.join()) {
      isRoot = world.rank() == Benchmark.ROOT;
      failure = attempt(benchmark, world);
    }
    if (isRoot && failure.isPresent()) {
      System.err.println("tutti: " + failure.get().cause());
      System.exit(failure.get().status());
    }
  }

  private static Optional<Failure> attempt(
      Function<Communicator, Optional<Failure>> benchmark, Communicator world) {
    try {
      return benchmark.apply(world);
    } catch (TuttiException e) {
      // A forced algorithm that cannot run a call is refused by all ranks, before anything is sent.
      if (e.reason() != Reason.SETTING) {
        throw e;
      }
      return Optional.of(refusal(String.valueOf(e.getMessage())));
    }
  }
}
