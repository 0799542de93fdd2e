package dev.tutti.bench;

import java.util.List;
import java.util.Optional;

/**
 * The results of one size.
 *
 * @param results out of place; then, in nccl-tests' format, in place
 */
record Row(Load load, Optional<String> algorithm, List<Result> results) {
  /**
   * A time, and the outcome of the check that followed it.
   *
   * @param wrong the wrong elements of all ranks
   * @param fault where the first of them is, if there is one
   */
  record Result(Timing timing, long wrong, Optional<String> fault) {}

  Timing timing() {
    return results.getFirst().timing();
  }

  long wrong() {
    return results.stream().mapToLong(Result::wrong).sum();
  }

  Optional<String> fault() {
    return results.stream().flatMap(result -> result.fault().stream()).findFirst();
  }
}
