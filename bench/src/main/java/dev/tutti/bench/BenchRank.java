package dev.tutti.bench;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import dev.tutti.settings.Settings;
import java.util.List;
import java.util.Optional;

/** The program that each rank of {@code tutti bench} runs. */
public final class BenchRank {
  private static final int CHECK_FAILED = 1;
  private static final int BAD_INPUT = 2;

  private BenchRank() {}

  /** Takes the arguments that {@link Invocation#rankArguments} gives. */
  public static void main(String[] arguments) {
    Experiment experiment = Experiment.decode(List.of(arguments));
    Settings settings = Settings.fromEnvironment();
    Optional<String> refusal = refusal(experiment, settings);
    Optional<String> cause;
    boolean isRoot;
    try (Communicator world = Tutti.join()) {
      isRoot = world.rank() == Benchmark.ROOT;
      Sweep sweep =
          new Sweep(
              experiment,
              settings,
              Pace.STANDARD,
              world,
              operands -> Calls.of(experiment, world, operands));
      cause = refusal.or(() -> sweep.run(System.out));
    }
    // Every rank knows the cause, and one is enough to give it.
    if (isRoot && cause.isPresent()) {
      System.err.println("tutti: " + cause.get());
      System.exit(refusal.isPresent() ? BAD_INPUT : CHECK_FAILED);
    }
  }

  /** Why the job's settings do not allow the experiment, if they do not. */
  private static Optional<String> refusal(Experiment experiment, Settings settings) {
    try {
      Room.checkSharedHeap(experiment, settings.sharedHeapBytes());
      experiment.loads().forEach(load -> Algorithms.chosen(experiment, load, settings));
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
