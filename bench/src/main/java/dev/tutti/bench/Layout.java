package dev.tutti.bench;

import static dev.tutti.bench.Benchmark.ROOT;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's part in a call: how long its buffers are, and what its output must then hold. All
 * lengths and offsets are in elements.
 *
 * @param inPlaceOffset where the shorter buffer lies in the longer, when the call is in place
 * @param counts the blocks of this rank's longer buffer, for the v forms
 */
record Layout(long inputs, List<Piece> pieces, long inPlaceOffset, List<Long> counts) {
  /**
   * A run of the output, which follows the piece before it. It is the sum of the inputs of ranks
   * {@code fromRank} to {@code toRank - 1}, each read from {@code offset}.
   */
  record Piece(long count, int fromRank, int toRank, long offset) {
    static Piece copy(long count, int rank, long offset) {
      return new Piece(count, rank, rank + 1, offset);
    }
  }

  long outputs() {
    return pieces.stream().mapToLong(Piece::count).sum();
  }

  /** Of both buffers together. */
  long elements() {
    return inputs + outputs();
  }

  static Layout of(Benchmark benchmark, Load load, int rank, int ranks) {
    long count = load.count();
    boolean isRoot = rank == ROOT;
    List<Long> blocks = IntStream.range(0, ranks).mapToObj(i -> load.block(i, ranks)).toList();
    long own = blocks.get(rank);
    long start = total(blocks, rank);
    long whole = total(blocks, ranks);
    return switch (benchmark) {
      case BARRIER -> sending(0);
      case LATENCY -> vector(count, Piece.copy(count, 1 - rank, 0));
      case BANDWIDTH, BROADCAST -> isRoot ? sending(count) : vector(0, Piece.copy(count, ROOT, 0));
      case REDUCE -> isRoot ? vector(count, new Piece(count, 0, ranks, 0)) : sending(count);
      case ALLREDUCE -> vector(count, new Piece(count, 0, ranks, 0));
      case SCAN -> vector(count, new Piece(count, 0, rank + 1, 0));
      case EXSCAN -> rank == 0 ? sending(count) : vector(count, new Piece(count, 0, rank, 0));
      case REDUCE_SCATTER, REDUCE_SCATTERV ->
          new Layout(whole, List.of(new Piece(own, 0, ranks, start)), 0, blocks);
      case SCATTER, SCATTERV ->
          new Layout(
              isRoot ? whole : 0,
              List.of(Piece.copy(own, ROOT, start)),
              isRoot ? start : 0,
              blocks);
      case GATHER, GATHERV -> isRoot ? gathering(blocks, rank) : sending(own);
      case ALLGATHER, ALLGATHERV -> gathering(blocks, rank);
      case ALLTOALL, ALLTOALLV -> exchanging(blocks, rank);
    };
  }

  private static Layout sending(long count) {
    return new Layout(count, List.of(), 0, List.of());
  }

  private static Layout vector(long inputs, Piece output) {
    return new Layout(inputs, List.of(output), 0, List.of());
  }

  private static Layout gathering(List<Long> blocks, int rank) {
    List<Piece> pieces =
        IntStream.range(0, blocks.size()).mapToObj(i -> Piece.copy(blocks.get(i), i, 0)).toList();
    return new Layout(blocks.get(rank), pieces, total(blocks, rank), blocks);
  }

  /** Ranks i and j swap blocks as long as block i + j, so what comes in fits where it went out. */
  private static Layout exchanging(List<Long> blocks, int rank) {
    int ranks = blocks.size();
    List<Piece> pieces = new ArrayList<>();
    long offset = total(blocks, rank);
    for (int from = 0; from < ranks; from++) {
      long count = blocks.get((from + rank) % ranks);
      pieces.add(Piece.copy(count, from, offset));
      // The next rank's blocks are this one's, with the first moved to the end.
      offset += count - blocks.get(from);
    }
    List<Long> counts = pieces.stream().map(Piece::count).toList();
    return new Layout(total(blocks, ranks), pieces, 0, counts);
  }

  /** The length of the first so many blocks. */
  private static long total(List<Long> blocks, int number) {
    return blocks.stream().limit(number).mapToLong(Long::longValue).sum();
  }
}
