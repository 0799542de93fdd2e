package dev.tutti.schedule.choice;

import static dev.tutti.schedule.choice.Rule.ANY_BYTES;
import static dev.tutti.schedule.choice.Rule.ANY_NUMBER;

import dev.tutti.schedule.Collective;
import java.util.List;

/**
 * The default choices, for ranks that share memory. There a message costs about 0.2 us, as much as
 * copying 2 KiB, and peers read large blocks in place. The threshold for a pair's allreduce is
 * measured, and the others are estimates from those costs. Sizes are {@link Situation#bytes}.
 */
final class SharedMemoryRules {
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

  private SharedMemoryRules() {}

  static List<Rule> of(Collective collective) {
    return switch (collective) {
      case BARRIER ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("dissemination", ANY_NUMBER, ANY_BYTES));
      case BROADCAST ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("binomial", ANY_NUMBER, TREE_BYTES),
              new Rule("scatter-allgather", ANY_NUMBER, ANY_BYTES));
      case REDUCE ->
          List.of(
              new Rule("one-shot", PAIR, ANY_BYTES),
              new Rule("one-shot", FEW_RANKS, ONE_SHOT_BYTES),
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("binomial", ANY_NUMBER, TREE_BYTES),
              new Rule("binomial-gather", ANY_NUMBER, FORWARD_BYTES),
              new Rule("direct", ANY_NUMBER, ANY_BYTES));
      case ALLREDUCE ->
          List.of(
              new Rule("one-shot", PAIR, PAIR_ONE_SHOT_BYTES),
              new Rule("one-shot", FEW_RANKS, ONE_SHOT_BYTES),
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("recursive-doubling", ANY_NUMBER, TREE_BYTES),
              new Rule("bruck", ANY_NUMBER, FORWARD_BYTES),
              new Rule("direct", ANY_NUMBER, ANY_BYTES));
      case REDUCE_SCATTER, REDUCE_SCATTERV ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("bruck", ANY_NUMBER, REPACK_BYTES),
              new Rule("direct", ANY_NUMBER, ANY_BYTES));
      case SCAN, EXSCAN ->
          List.of(
              new Rule("one-shot", PAIR, ANY_BYTES),
              new Rule("one-shot", FEW_RANKS, ONE_SHOT_BYTES),
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("recursive-doubling", ANY_NUMBER, SHORT_PIPELINE_BYTES),
              new Rule("chain", ANY_NUMBER, ANY_BYTES),
              new Rule("bruck", ANY_NUMBER, FORWARD_BYTES),
              new Rule("direct", ANY_NUMBER, ANY_BYTES));
      case GATHER, SCATTER ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("binomial", ANY_NUMBER, FORWARD_BYTES),
              new Rule("direct", ANY_NUMBER, ANY_BYTES));
      case ALLGATHER, ALLGATHERV ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("bruck", ANY_NUMBER, FORWARD_BYTES),
              new Rule("direct", ANY_NUMBER, ALL_PEERS_AT_ONCE_BYTES),
              new Rule("ring", ANY_NUMBER, ANY_BYTES));
      case ALLTOALL ->
          List.of(
              new Rule("direct", FEW_RANKS, ANY_BYTES),
              new Rule("bruck", ANY_NUMBER, REPACK_BYTES),
              new Rule("direct", ANY_NUMBER, ALL_PEERS_AT_ONCE_BYTES),
              new Rule("pairwise", ANY_NUMBER, ANY_BYTES));
      // No size is known to all ranks, and none knows the length of a block that it would forward.
      case GATHERV, SCATTERV, ALLTOALLV -> List.of(new Rule("direct", ANY_NUMBER, ANY_BYTES));
    };
  }
}
