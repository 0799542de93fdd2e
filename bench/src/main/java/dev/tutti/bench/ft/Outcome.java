package dev.tutti.bench.ft;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a run found.
 *
 * @param checksums by step
 * @param total the seconds of the timed part, over the ranks
 * @param exchanges the seconds of it in all-to-all exchanges, over the ranks
 */
record Outcome(
    Problem problem,
    List<Checksum> checksums,
    DoubleSummaryStatistics total,
    DoubleSummaryStatistics exchanges) {

  /** The slowest rank's. */
  double seconds() {
    return total.getMax();
  }

  double millionOperationsPerSecond() {
    return problem.operations() / seconds() / 1e6;
  }

  /** The first checksum that fails verification, if one does. */
  Optional<String> fault() {
    List<Checksum> references = problem.references();
    return IntStream.range(0, problem.steps)
        .filter(step -> !checksums.get(step).matches(references.get(step)))
        .mapToObj(step -> describe(step + 1, checksums.get(step), references.get(step)))
        .findFirst();
  }

  private String describe(int step, Checksum got, Checksum reference) {
    return String.format(
        Locale.ROOT,
        "class %s failed verification: the checksum of step %d is %s, but should be %s; the relative error is %.1e, and may be %.0e",
        problem,
        step,
        got,
        reference,
        got.errorFrom(reference),
        Checksum.TOLERANCE);
  }
}
