package dev.tutti.bench.ft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Communicator;
import dev.tutti.bench.Census;
import dev.tutti.bench.Failure;
import dev.tutti.settings.Settings;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;

/** The program that each rank of {@code tutti bench ft} runs. */
public final class FtRank {
  private static final double NANOS_PER_SECOND = 1e9;

  private FtRank() {}

  /** Takes the arguments that {@link FtInvocation#rankArguments} gives. */
  public static void main(String[] arguments) {
    FtInvocation invocation = FtInvocation.decode(List.of(arguments));
    Failure.exitOn(world -> run(invocation, world, System.out));
  }

  /** Collective. Only rank 0 writes to the stream. */
  static Optional<Failure> run(FtInvocation invocation, Communicator world, PrintStream stream) {
    Census census = Census.take(world, Settings.fromEnvironment());
    Optional<String> refusal = invocation.refusal(census);
    if (refusal.isPresent()) {
      return refusal.map(Failure::refusal);
    }
    PrintStream out =
        world.rank() == 0 ? stream : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
    FtReport report =
        invocation.json()
            ? new FtJsonReport(census, out)
            : new NpbReport(invocation.problem(), census, invocation.version(), out);
    report.begin();
    Outcome outcome = measure(invocation.problem(), world, report);
    report.end(outcome);
    return outcome.fault().map(Failure::wrongResult);
  }

  /** As NPB times it: one untimed start, a barrier, and then everything from the start again. */
  private static Outcome measure(Problem problem, Communicator world, FtReport report) {
    try (Arena arena = Arena.ofConfined()) {
      long launched = System.nanoTime();
      Solver solver = new Solver(world, problem, arena);
      solver.start();
      report.initialised((double) (System.nanoTime() - launched) / NANOS_PER_SECOND);
      long untimedExchanges = solver.exchangeNanos();
      world.barrier();

      long start = System.nanoTime();
      solver.start();
      List<Checksum> checksums = new ArrayList<>();
      for (int step = 1; step <= problem.steps; step++) {
        checksums.add(solver.step());
        report.stepped(step, checksums.getLast());
      }
      long total = System.nanoTime() - start;
      long exchanges = solver.exchangeNanos() - untimedExchanges;
      return new Outcome(problem, checksums, seconds(world, total), seconds(world, exchanges));
    }
  }

  /** Every rank's time. Collective. */
  private static DoubleSummaryStatistics seconds(Communicator world, long nanos) {
    double[] all = new double[world.size()];
    world.allGather(new double[] {(double) nanos / NANOS_PER_SECOND}, all);
    return Arrays.stream(all).summaryStatistics();
  }
}
