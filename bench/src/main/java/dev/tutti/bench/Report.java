package dev.tutti.bench;

import java.io.PrintStream;
import java.util.List;

/** Prints the results of a sweep, row by row as they come. Only the root rank has one. */
sealed interface Report permits TableReport, OsuReport, NcclReport, JsonReport {
  /** The report in an experiment's format. */
  static Report of(Experiment experiment, boolean exactSums, Census census, PrintStream out) {
    return switch (experiment.format()) {
      case TABLE -> new TableReport(experiment, exactSums, census, out);
      case OSU -> new OsuReport(experiment, exactSums, census, out);
      case NCCL -> new NcclReport(experiment, exactSums, census, out);
      case JSON -> new JsonReport(experiment, exactSums, census, out);
    };
  }

  void begin();

  void add(Row row);

  /** Only the last of the rows can hold a wrong result. */
  void end(List<Row> rows);
}
