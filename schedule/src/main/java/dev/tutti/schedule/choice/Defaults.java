package dev.tutti.schedule.choice;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.algorithm.Catalog;
import java.util.List;

/**
 * The default choices, for ranks that share memory. There a message costs about 0.2 us, as much as
 * copying 2 KiB, and peers read large blocks in place. The threshold for a pair's allreduce is
 * measured, and the others are estimates from those costs. Sizes are {@link Situation#bytes}.
 */
final class Defaults {
  private static final int ANY_RANKS = Integer.MAX_VALUE;
  private static final long ANY_BYTES = Long.MAX_VALUE;

  /** With one peer, {@code one-shot} moves no more between the cores than {@code direct}. */
  private static final int PAIR = 2;

  /** Past this, a pair gains more by reading each input only once than a second round costs. */
  private static final long PAIR_ONE_SHOT_BYTES = 128 << 10;

  /** Up to here, one round of P - 1 messages costs no more than log P rounds that each wait. */
  private static final int FEW_RANKS = 8;

  /** Up to here, reading a few whole inputs costs less than the second round of {@code direct}. */
  private static final long ONE_SHOT_BYTES = 4 << 10;

  /** Up to here, forwarding a rank's data costs less than a message of its own. */
  private static final long FORWARD_BYTES = 2 << 10;

  /** The same for a block that is packed and forwarded up to log P times. */
  private static final long REPACK_BYTES = 256;

  /** Up to here, moving a vector log P times costs less than 2P messages, at 16 ranks. */
  private static final long TREE_BYTES = 32 << 10;

  /** Above this, a block takes so long that a round for each is no loss, and bounds buffering. */
  private static final long ALL_PEERS_AT_ONCE_BYTES = 32 << 10;

  /** Up to here, a vector has too few slices to keep a chain of ranks busy. */
  private static final long SHORT_PIPELINE_BYTES = 1 << 20;

  /** Use an algorithm up to so many ranks and bytes, if it meets the reduction's demand. */
  private record Rule(String algorithm, int maxRanks, long maxBytes) {}

  private Defaults() {}

  /** The algorithm of the first rule that holds. The last of each list always does. */
  static Algorithm choose(Situation situation) {
    for (Rule rule : rules(situation.collective())) {
      if (situation.ranks() <= rule.maxRanks() && situation.bytes() <= rule.maxBytes()) {
        Algorithm algorithm = Catalog.find(situation.collective(), rule.algorithm()).orElseThrow();
        if (situation.isServedBy(algorithm)) {
          return algorithm;
        }
      }
    }
    throw new AssertionError("no rule covers " + situation);
  }

  private static List<Rule> rules(Collective collective) {
    return switch (collective) {
      case BARRIER ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("dissemination", ANY_RANKS, ANY_BYTES));
      case BROADCAST ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("binomial", ANY_RANKS, TREE_BYTES),
              new Rule("scatter-allgather", ANY_RANKS, ANY_BYTES));
      case REDUCE ->
          List.of(
              new Rule("one-shot", PAIR, ANY_BYTES),
              new Rule("one-shot", FEW_RANKS, ONE_SHOT_BYTES),
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("binomial", ANY_RANKS, TREE_BYTES),
              new Rule("binomial-gather", ANY_RANKS, FORWARD_BYTES),
              new Rule("direct", ANY_RANKS, ANY_BYTES));
      case ALLREDUCE ->
          List.of(
              new Rule("one-shot", PAIR, PAIR_ONE_SHOT_BYTES),
              new Rule("one-shot", FEW_RANKS, ONE_SHOT_BYTES),
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("recursive-doubling", ANY_RANKS, TREE_BYTES),
              new Rule("bruck", ANY_RANKS, FORWARD_BYTES),
              new Rule("direct", ANY_RANKS, ANY_BYTES));
      case REDUCE_SCATTER, REDUCE_SCATTERV ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("bruck", ANY_RANKS, REPACK_BYTES),
              new Rule("direct", ANY_RANKS, ANY_BYTES));
      case SCAN, EXSCAN ->
          List.of(
              new Rule("one-shot", PAIR, ANY_BYTES),
              new Rule("one-shot", FEW_RANKS, ONE_SHOT_BYTES),
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("recursive-doubling", ANY_RANKS, SHORT_PIPELINE_BYTES),
              new Rule("chain", ANY_RANKS, ANY_BYTES),
              new Rule("bruck", ANY_RANKS, FORWARD_BYTES),
              new Rule("direct", ANY_RANKS, ANY_BYTES));
      case GATHER, SCATTER ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("binomial", ANY_RANKS, FORWARD_BYTES),
              new Rule("direct", ANY_RANKS, ANY_BYTES));
      case ALLGATHER, ALLGATHERV ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("bruck", ANY_RANKS, FORWARD_BYTES),
              new Rule("direct", ANY_RANKS, ALL_PEERS_AT_ONCE_BYTES),
              new Rule("ring", ANY_RANKS, ANY_BYTES));
      case ALLTOALL ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("bruck", ANY_RANKS, REPACK_BYTES),
              new Rule("direct", ANY_RANKS, ALL_PEERS_AT_ONCE_BYTES),
              new Rule("pairwise", ANY_RANKS, ANY_BYTES));
      // No size is known to all ranks, and none knows the length of a block that it would forward.
      case GATHERV, SCATTERV, ALLTOALLV -> List.of(new Rule("direct", ANY_RANKS, ANY_BYTES));
    };
  }
}
