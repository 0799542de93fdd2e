package dev.tutti.bench.ft;

import dev.tutti.bench.Census;
import java.io.PrintStream;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;

/**
 * The layout of NPB 3.4's MPI version. The line under the title says who measured, and so do those
 * that would name NPB's version and compiler.
 */
record NpbReport(Problem problem, Census census, String version, PrintStream out)
    implements FtReport {
  /** NPB's numbers for the two timers. It calls the all-to-all of slabs "transpose1_glo". */
  private static final int TOTAL_TIMER = 1;

  private static final int EXCHANGE_TIMER = 10;

  @Override
  public void begin() {
    print("%n%n NAS Parallel Benchmarks 3.4 -- FT Benchmark%n%n");
    print(" Measured by tutti bench, not by NPB's code: %s%n", census.describe());
    print(" Size                : %s  (class %s)%n", problem.size(), problem);
    print(" Iterations          : %14d%n", problem.steps);
    print(" Number of processes : %14d%n", ranks());
    print(" Processor array     : %9dx%4d%n", 1, ranks());
    print(" Layout type         : %14s%n", "1D");
  }

  @Override
  public void initialised(double seconds) {
    print("%n Initialization time =%12.4f%n%n", seconds);
  }

  @Override
  public void stepped(int step, Checksum checksum) {
    print(
        " T =%5d     Checksum =%22s%22s%n",
        step, fortran(checksum.real()), fortran(checksum.imaginary()));
  }

  @Override
  public void end(Outcome outcome) {
    boolean verified = outcome.fault().isEmpty();
    print(" Result verification %s%n", verified ? "successful" : "failed");
    print("%n%n FT Benchmark Completed.%n");
    entry("Class", problem);
    entry("Size", problem.size());
    entry("Iterations", problem.steps);
    entry("Time in seconds", hundredths(outcome.seconds()));
    entry("Total processes", ranks());
    entry("Active processes", ranks());
    entry("Mop/s total", hundredths(outcome.millionOperationsPerSecond()));
    entry("Mop/s/process", hundredths(outcome.millionOperationsPerSecond() / ranks()));
    entry("Operation type", "floating point");
    entry("Verification", verified ? "SUCCESSFUL" : "UNSUCCESSFUL");
    entry("Version", version);
    entry("Compile date", "just in time");
    print("%n Compile options:%n");
    print("    JVM          = %s %s%n", System.getProperty("java.vm.name"), Runtime.version());
    print("    FFT          = JTransforms%n");
    print("%n%n nprocs =%6d%26s%12s%12s%n", ranks(), "minimum", "maximum", "average");
    timer(TOTAL_TIMER, "total", outcome.total());
    timer(EXCHANGE_TIMER, "transpose1_glo", outcome.exchanges());
    print(
        "%n The %d all-to-all exchanges (timer %d) took %.2f s, which is %.0f%% of the time.%n",
        problem.steps + 1,
        EXCHANGE_TIMER,
        outcome.exchanges().getAverage(),
        100 * outcome.exchanges().getAverage() / outcome.total().getAverage());
  }

  private int ranks() {
    return census.members().size();
  }

  private void entry(String key, Object value) {
    print(" %-16s= %24s%n", key, value);
  }

  private void timer(int number, String name, DoubleSummaryStatistics seconds) {
    print(
        " timer %2d(%15s ) :%12.4f%12.4f%12.4f%n",
        number, name, seconds.getMin(), seconds.getMax(), seconds.getAverage());
  }

  private static String hundredths(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  /** Fortran's 1PD22.12, without the padding. */
  private static String fortran(double value) {
    return String.format(Locale.ROOT, "%.12e", value).replace('e', 'D');
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  private void print(String format, Object... values) {
    out.print(String.format(Locale.ROOT, format, values));
  }
}
