package dev.tutti.kernels;

import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs {@link LongSums} and prints its {@link Table}. All cases share one JVM, as they would in a
 * rank. Each counts with its best time in several rounds, so that neither warming up nor a busy
 * minute on the machine can favour one side.
 */
public final class Ratios {
  private static final int ROUNDS = 4;

  /** Short enough that some iterations run undisturbed. From memory, one call takes longer. */
  private static final TimeValue ITERATION_TIME = TimeValue.milliseconds(2);

  private static final int CACHE_ITERATIONS = 60;
  private static final int MEMORY_ITERATIONS = 4;

  private Ratios() {}

  public static void main(String[] args) throws RunnerException {
    Table table = new Table();
    for (int round = 1; round <= ROUNDS; round++) {
      System.err.println("round " + round + " of " + ROUNDS);
      measure(Place.CACHE, CACHE_ITERATIONS, table);
      measure(Place.MEMORY, MEMORY_ITERATIONS, table);
    }
    System.out.println(table);
  }

  private static void measure(Place place, int iterations, Table table) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .include(LongSums.class.getName())
            .param("place", place.name())
            .forks(0)
            .warmupIterations(0)
            .measurementIterations(iterations)
            .measurementTime(ITERATION_TIME)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    new Runner(options).run().forEach(result -> enter(result, table));
  }

  private static void enter(RunResult result, Table table) {
    BenchmarkParams params = result.getParams();
    Table.Row row =
        new Table.Row(
            params.getParam("element"),
            Place.valueOf(params.getParam("place")),
            Integer.parseInt(params.getParam("inputs")));
    double best = result.getPrimaryResult().getStatistics().getMin();
    String data = params.getParam("data");
    if (data == null) {
      table.addPlain(row, best);
    } else {
      table.addExact(row, Data.valueOf(data), best);
    }
  }
}
