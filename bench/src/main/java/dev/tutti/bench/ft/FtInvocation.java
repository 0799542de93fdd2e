package dev.tutti.bench.ft;

import dev.tutti.bench.Census;
import dev.tutti.bench.Names;
import java.util.List;
import java.util.Optional;

/**
 * What a user typed after {@code tutti bench ft}, the launcher's options aside.
 *
 * @param version Tutti's, for the report
 */
public record FtInvocation(String problemClass, boolean json, String version) {
  /**
   * The arguments of {@link FtRank} for a job.
   *
   * @throws IllegalArgumentException with the cause, if it is already clear that the job cannot run
   */
  public List<String> rankArguments(Census expected) {
    Optional<String> refusal = refusal(expected);
    if (refusal.isPresent()) {
      throw new IllegalArgumentException(refusal.get());
    }
    return List.of(problemClass, String.valueOf(json), version);
  }

  static FtInvocation decode(List<String> words) {
    return new FtInvocation(words.get(0), Boolean.parseBoolean(words.get(1)), words.get(2));
  }

  Problem problem() {
    return Names.choose("--class", problemClass, List.of(Problem.values()), Problem::name);
  }

  /** Why these ranks cannot run the class, if they cannot. */
  Optional<String> refusal(Census census) {
    Problem problem = problem();
    int ranks = census.members().size();
    if (ranks > Slabs.mostRanks(problem)) {
      return Optional.of(
          "class %s runs on at most %s ranks, not %s: each needs a plane of the %sx%sx%s grid"
              .formatted(
                  problem, Slabs.mostRanks(problem), ranks, problem.nx, problem.ny, problem.nz));
    }
    return new Footprint(problem, census).shortage();
  }
}
