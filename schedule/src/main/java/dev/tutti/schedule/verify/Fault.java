package dev.tutti.schedule.verify;

/** What went wrong in a trial. {@link Verifier} adds the algorithm and the case. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** An algorithm threw while it built a rank's schedule. */
  Fault(int rank, RuntimeException cause) {
    super("rank %d: building its schedule throws %s".formatted(rank, cause), cause);
  }

  /** Rounds count from 0, as they lie in the rank's schedule. */
  Fault(int rank, int round, String what) {
    super("rank %d, round %d: %s".formatted(rank, round, what));
  }
}
