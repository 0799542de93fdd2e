package dev.tutti.schedule;

import java.util.List;

/** Where each rank's block lies in a buffer, in elements. A plain vector is block 0. */
public sealed interface Blocks {
  long count(int block);

  long offset(int block);

  /** The same blocks without their first {@code skip} elements, cut to {@code limit}, unmoved. */
  Blocks cut(long skip, long limit);

  /** Blocks of one length that follow each other with no gap. */
  static Blocks packed(long count) {
    return new Even(count, count);
  }

  /** Blocks of one length at regular distances. */
  record Even(long count, long stride) implements Blocks {
    @Override
    public long count(int block) {
      return count;
    }

    @Override
    public long offset(int block) {
      return block * stride;
    }

    @Override
    public Blocks cut(long skip, long limit) {
      return new Even(Math.clamp(count - skip, 0, limit), stride);
    }
  }

  /** Blocks of any length, anywhere. */
  record Uneven(List<Long> counts, List<Long> offsets) implements Blocks {
    @Override
    public long count(int block) {
      return counts.get(block);
    }

    @Override
    public long offset(int block) {
      return offsets.get(block);
    }

    @Override
    public Blocks cut(long skip, long limit) {
      return new Uneven(counts.stream().map(n -> Math.clamp(n - skip, 0, limit)).toList(), offsets);
    }
  }
}
