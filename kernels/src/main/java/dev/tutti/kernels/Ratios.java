package dev.tutti.kernels;

import java.util.Collection;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs {@link LongSums} and {@link WireSums}, and prints their {@link Table}s. All cases share one
 * JVM, as they would in a rank. Each counts with its best time in several rounds, so that neither
 * warming up nor a busy minute on the machine can favour one side.
 */
public final class Ratios {
  private static final int ROUNDS = 4;

  /** Short enough that some iterations run undisturbed. From memory, one call takes longer. */
  private static final TimeValue ITERATION_TIME = TimeValue.milliseconds(2);

  private static final int CACHE_ITERATIONS = 60;
  private static final int MEMORY_ITERATIONS = 4;

  /** Encoding or rounding partial sums of ordinary data, as a multiple of a plain sum's time. */
  private static final double WIRE_TARGET = 3;

  private Ratios() {}

  public static void main(String[] args) throws RunnerException {
    Table exact = new Table("the exact sum", place -> place.target);
    Table encode = new Table("encoding a partial sum", _ -> WIRE_TARGET);
    Table round = new Table("rounding a sum of partial sums", _ -> WIRE_TARGET);
    for (int i = 1; i <= ROUNDS; i++) {
      System.err.println("round " + i + " of " + ROUNDS);
      for (Place place : Place.values()) {
        for (RunResult result : measure(LongSums.class, place)) {
          enter(result, place, exact);
        }
      }
      for (RunResult result : measure(WireSums.class, Place.MEMORY)) {
        // A plain sum goes in both tables.
        String benchmark = result.getParams().getBenchmark();
        if (!benchmark.endsWith(".round")) {
          enter(result, Place.MEMORY, encode);
        }
        if (!benchmark.endsWith(".encode")) {
          enter(result, Place.MEMORY, round);
        }
      }
    }
    System.out.println(exact + "\n\n" + encode + "\n\n" + round);
  }

  private static Collection<RunResult> measure(Class<?> benchmarks, Place place)
      throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(benchmarks.getName())
            .param("place", place.name())
            .forks(0)
            .warmupIterations(0)
            .measurementIterations(place == Place.CACHE ? CACHE_ITERATIONS : MEMORY_ITERATIONS)
            .measurementTime(ITERATION_TIME)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    return new Runner(options).run();
  }

  private static void enter(RunResult result, Place place, Table table) {
    BenchmarkParams params = result.getParams();
    Table.Row row =
        new Table.Row(
            params.getParam("element"), place, Integer.parseInt(params.getParam("inputs")));
    double best = result.getPrimaryResult().getStatistics().getMin();
    String data = params.getParam("data");
    if (data == null) {
      table.addPlain(row, best);
    } else {
      table.addExact(row, Data.valueOf(data), best);
    }
  }
}
