package dev.tutti.schedule.verify;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Blocks;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Step;
import java.util.List;

/** Checks that an algorithm's ranks receive as much as they send. Threads may share it. */
public final class Verifier {
  private Verifier() {}

  /** A fault in an algorithm. The message names the algorithm, the case and the fault. */
  public static final class Flaw extends RuntimeException {
    private static final long serialVersionUID = 1;

    Flaw(String message) {
      super(message);
    }
  }

  /**
   * Checks an algorithm for 1 to {@code maxRanks} ranks, and returns the number of cases.
   *
   * @throws Flaw at the first fault
   */
  public static int verify(Algorithm algorithm, int maxRanks) {
    for (int size = 1; size <= maxRanks; size++) {
      long balance = 0;
      for (int rank = 0; rank < size; rank++) {
        Blocks blocks = Blocks.packed(size);
        Call call = new Call(algorithm.collective(), rank, size, 0, blocks, blocks);
        for (List<Step> round : algorithm.schedule(call).rounds()) {
          for (Step step : round) {
            balance += step instanceof Step.Send ? 1 : step instanceof Step.Receive ? -1 : 0;
          }
        }
      }
      if (balance != 0) {
        throw new Flaw(algorithm.name() + " on " + size + " ranks: a message has no partner");
      }
    }
    return maxRanks;
  }
}
