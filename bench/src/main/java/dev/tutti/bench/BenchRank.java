package dev.tutti.bench;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import dev.tutti.settings.Settings;
import java.util.List;
import java.util.Optional;

/** The program that each rank of {@code tutti bench} runs. */
public final class BenchRank {
  private static final int CHECK_FAILED = 1;

  private BenchRank() {}

  /** Takes the arguments that {@link Invocation#rankArguments} gives. */
  public static void main(String[] arguments) {
    Experiment experiment = Experiment.decode(List.of(arguments));
    Optional<String> fault;
    try (Communicator world = Tutti.join()) {
      Sweep sweep =
          new Sweep(
              experiment,
              Settings.fromEnvironment(),
              Pace.STANDARD,
              world,
              operands -> Calls.of(experiment, world, operands));
      fault = sweep.run(System.out).filter(_ -> world.rank() == Benchmark.ROOT);
    }
    if (fault.isPresent()) {
      System.err.println("tutti bench: " + fault.get());
      System.exit(CHECK_FAILED);
    }
  }
}
