package dev.tutti.bench;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** The layout of the OSU Micro-Benchmarks 7.4, with one comment line that says who measured. */
record OsuReport(Experiment experiment, boolean exactSums, Census census, PrintStream out)
    implements Report {
  private static final double MEGABYTES_PER_GIGABYTE = 1e3;

  @Override
  public void begin() {
    print("%n# OSU MPI %s Test v7.4%n", title());
    print("# Measured by tutti bench: %s%n", experiment.describe(exactSums, census));
    switch (experiment.benchmark()) {
      case BARRIER -> print("# Avg Latency(us)");
      case BANDWIDTH -> sizeHeading("Bandwidth (MB/s)");
      default -> sizeHeading("Avg Latency(us)");
    }
    if (experiment.showsRanks()) {
      print("%20s%20s%12s", "Min Latency(us)", "Max Latency(us)", "Iterations");
    }
    endLine("Validation");
  }

  @Override
  public void add(Row row) {
    Timing timing = row.timing();
    long bytes = row.load().bytes();
    switch (experiment.benchmark()) {
      case BARRIER -> print("%17.2f", timing.micros());
      case BANDWIDTH -> {
        double rate = timing.gigabytesPerSecond(experiment.bytesPerCall(row.load()));
        print("%-10d%20.2f", bytes, rate * MEGABYTES_PER_GIGABYTE);
      }
      default -> print("%-10d%20.2f", bytes, timing.micros());
    }
    if (experiment.showsRanks()) {
      print("%20.2f%20.2f%12d", timing.low(), timing.high(), timing.calls());
    }
    endLine(row.wrong() == 0 ? "Pass" : "Fail");
  }

  @Override
  public void end(List<Row> rows) {
    if (rows.getLast().wrong() > 0) {
      print(
          "DATA VALIDATION ERROR: tutti bench %s exited with status 1 on message size %d.%n",
          experiment.benchmark().label(), rows.getLast().load().bytes());
    }
  }

  private String title() {
    return switch (experiment.benchmark()) {
      case LATENCY -> "Latency";
      case BANDWIDTH -> "Bandwidth";
      case REDUCE_SCATTER -> "Reduce_scatter_block Latency";
      case REDUCE_SCATTERV -> "Reduce_scatter Latency";
      case ALLTOALL -> "All-to-All Personalized Exchange Latency";
      case ALLTOALLV -> "All-to-Allv Personalized Exchange Latency";
      default -> {
        Benchmark benchmark = experiment.benchmark();
        yield benchmark.name().charAt(0) + benchmark.label().substring(1) + " Latency";
      }
    };
  }

  private void sizeHeading(String figure) {
    print("# Datatype: %s.%n", SuiteTypes.osuName(experiment.type()));
    print("%-10s%20s", "# Size", figure);
  }

  private void endLine(String validation) {
    if (experiment.showsCheck()) {
      print("%20s", validation);
    }
    out.println();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  private void print(String format, Object... values) {
    out.print(String.format(Locale.ROOT, format, values));
  }
}
