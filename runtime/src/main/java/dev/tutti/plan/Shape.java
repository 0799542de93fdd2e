package dev.tutti.plan;

import dev.tutti.arithmetic.PartialSums;
import dev.tutti.arithmetic.Reduction;
import dev.tutti.memory.Span;
import dev.tutti.schedule.Blocks;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Order;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All that a plan depends on: a call without its buffers. It is mutable, so that looking a plan up
 * allocates nothing. Counts are in units of the width.
 */
public final class Shape {
  private static final long[] EVEN = {};

  Collective collective = Collective.BARRIER;
  int root;

  /** The length of the vector or of an even block; with uneven blocks, of this rank's own. */
  long count;

  int width = 1;
  int reduction;
  Order order = Order.ANY;

  /** How partial sums are encoded, in the {@link #copy} of an exact sum. */
  @Nullable PartialSums sums;

  /** How far into the output the input starts, or {@link Span#APART}. */
  long overlap;

  /** For each rank: its input block's count and offset, then its output block's. */
  private long[] blocks = EVEN;

  private boolean uneven;

  /** Describes a call that only moves bytes. */
  public void moving(Collective kind, int rootRank, long bytes) {
    set(kind, rootRank, bytes, 1, 0, Order.ANY);
  }

  /** Describes a broadcast, in the widest unit that its length allows, so no element is cut. */
  public void broadcasting(int rootRank, long bytes) {
    int unit = (int) Long.lowestOneBit(bytes | Long.BYTES);
    set(Collective.BROADCAST, rootRank, bytes / unit, unit, 0, Order.ANY);
  }

  /** Describes a call that combines elements. */
  public void reducing(Collective kind, int rootRank, long elements, Reduction by) {
    set(kind, rootRank, elements, by.width(), by.code(), by.order());
  }

  /** Makes the call one with uneven blocks, all of them empty so far. */
  public void uneven(int ranks) {
    if (blocks.length != 4 * ranks) {
      blocks = new long[4 * ranks];
    }
    Arrays.fill(blocks, 0);
    uneven = true;
  }

  public void setCount(long ownCount) {
    count = ownCount;
  }

  public void setBlock(boolean output, int rank, long blockCount, long offset) {
    int at = 4 * rank + (output ? 2 : 0);
    blocks[at] = blockCount;
    blocks[at + 1] = offset;
  }

  /** The count of a block that was set. */
  public long blockCount(boolean output, int rank) {
    return blocks[4 * rank + (output ? 2 : 0)];
  }

  Blocks inputs() {
    return switch (collective) {
      case SCATTERV, ALLTOALLV, REDUCE_SCATTERV -> unevenBlocks(0);
      default -> Blocks.packed(count);
    };
  }

  Blocks outputs() {
    return switch (collective) {
      case GATHERV, ALLGATHERV, ALLTOALLV -> unevenBlocks(2);
      default -> Blocks.packed(count);
    };
  }

  /** The size that every rank of the call knows, and may choose an algorithm by. */
  long agreedCount(int ranks) {
    return switch (collective) {
      case GATHERV, SCATTERV, ALLTOALLV -> 0;
      case ALLGATHERV, REDUCE_SCATTERV -> {
        long total = 0;
        for (int rank = 0; rank < ranks; rank++) {
          total += blockCount(collective == Collective.ALLGATHERV, rank);
        }
        yield Math.ceilDiv(total, ranks);
      }
      default -> count;
    };
  }

  Shape copy(@Nullable Reduction by) {
    Shape copy = new Shape();
    copy.set(collective, root, count, width, reduction, order);
    copy.sums = by == null ? null : by.partialSums();
    copy.overlap = overlap;
    copy.uneven = uneven;
    copy.blocks = uneven ? blocks.clone() : EVEN;
    return copy;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Shape that
        && count == that.count
        && collective == that.collective
        && root == that.root
        && reduction == that.reduction
        && width == that.width
        && order == that.order
        && overlap == that.overlap
        && (!uneven || Arrays.equals(blocks, that.blocks));
  }

  @Override
  public int hashCode() {
    int hash = (Long.hashCode(count) * 31 + root) * 31 + reduction;
    return hash * 31 + collective.hashCode() + (uneven ? Arrays.hashCode(blocks) : 0);
  }

  private void set(
      Collective kind, int rootRank, long n, int elementBytes, int code, Order demand) {
    collective = kind;
    root = rootRank;
    count = n;
    width = elementBytes;
    reduction = code;
    order = demand;
    uneven = false;
  }

  private Blocks unevenBlocks(int column) {
    Long[] counts = new Long[blocks.length / 4];
    Long[] offsets = new Long[counts.length];
    Arrays.setAll(counts, rank -> blocks[4 * rank + column]);
    Arrays.setAll(offsets, rank -> blocks[4 * rank + column + 1]);
    return new Blocks.Uneven(Arrays.asList(counts), Arrays.asList(offsets));
  }
}
