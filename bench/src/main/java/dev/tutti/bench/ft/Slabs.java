package dev.tutti.bench.ft;

import java.util.stream.IntStream;

/**
 * One rank's share of the grid, and the layout of its buffers. The unit is a <em>row</em>: the nx
 * complex numbers of one (j, k), which always stay together.
 *
 * <pre>
 * z slab: own k, every j     | for rank 0: [own k][its j] | for rank 1: [own k][its j] | ...
 * y slab: own j, every k     | for rank 0: [its k][own j] | for rank 1: [its k][own j] | ...
 * </pre>
 *
 * <p>So one all-to-all turns either slab into the other, and nothing is packed or unpacked. Where
 * the ranks do not divide an axis, their shares of it differ by one.
 */
record Slabs(Problem problem, int rank, int ranks) {
  /** Some consecutive indices of an axis. */
  record Share(int first, int count) {
    int end() {
      return first + count;
    }

    boolean contains(int index) {
      return index >= first && index < end();
    }
  }

  /** Every rank needs a plane of each slab. */
  static int mostRanks(Problem problem) {
    return Math.min(problem.ny, problem.nz);
  }

  Share ownJ() {
    return share(problem.ny, rank);
  }

  Share ownK() {
    return share(problem.nz, rank);
  }

  boolean isEven() {
    return problem.ny % ranks == 0 && problem.nz % ranks == 0;
  }

  long rowBytes() {
    return rowDoubles() * Double.BYTES;
  }

  long zSlabBytes() {
    return rowBytes() * problem.ny * ownK().count();
  }

  long ySlabBytes() {
    return rowBytes() * problem.nz * ownJ().count();
  }

  /** Where a row of one of this rank's k starts in the z slab, in bytes. */
  long inZSlab(int j, int k) {
    Share block = share(problem.ny, owner(problem.ny, j));
    long before = (long) block.first() * ownK().count();
    return (before + (long) (k - ownK().first()) * block.count() + j - block.first()) * rowBytes();
  }

  /** Where a row of one of this rank's j starts in the y slab, in bytes. */
  long inYSlab(int j, int k) {
    return ((long) k * ownJ().count() + j - ownJ().first()) * rowBytes();
  }

  /** The doubles in each rank's block of the z slab. */
  long[] zSlabBlocks() {
    return blocks(problem.ny, ownK());
  }

  /** The doubles in each rank's block of the y slab. */
  long[] ySlabBlocks() {
    return blocks(problem.nz, ownJ());
  }

  private long[] blocks(int length, Share own) {
    return IntStream.range(0, ranks)
        .mapToLong(peer -> rowDoubles() * own.count() * share(length, peer).count())
        .toArray();
  }

  private long rowDoubles() {
    return 2L * problem.nx;
  }

  private Share share(int length, int owner) {
    int first = owner * length / ranks;
    return new Share(first, (owner + 1) * length / ranks - first);
  }

  /** The inverse of {@link #share}. */
  private int owner(int length, int index) {
    return ((index + 1) * ranks - 1) / length;
  }
}
