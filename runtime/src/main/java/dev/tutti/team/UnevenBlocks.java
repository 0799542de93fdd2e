package dev.tutti.team;

import static java.util.Objects.requireNonNull;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.engine.Group;
import dev.tutti.memory.Span;
import dev.tutti.plan.Shape;
import org.jspecify.annotations.Nullable;

/** Reads the counts and offsets of a collective's v form. Null offsets pack the blocks. */
record UnevenBlocks(Shape shape, Group group) {
  /** Checks both arrays, and returns how many elements the buffer must hold. */
  long check(long @Nullable [] counts, long @Nullable [] offsets) {
    long[] lengths = checkEach(counts, "counts");
    long[] starts = offsets == null ? null : checkEach(offsets, "offsets");
    long extent = 0;
    for (int rank = 0; rank < group.size(); rank++) {
      if (starts == null) {
        extent = Math.min(extent + lengths[rank], Span.MAX_BYTES);
      } else if (lengths[rank] > 0) {
        extent = Math.max(extent, starts[rank] + lengths[rank]);
      }
    }
    return extent;
  }

  /** Enters checked blocks in the shape, scaled by a width, and returns this rank's offset. */
  long describe(boolean output, long @Nullable [] counts, long @Nullable [] offsets, int width) {
    long own = 0;
    long next = 0;
    for (int rank = 0; rank < group.size(); rank++) {
      long count = requireNonNull(counts)[rank] * width;
      long offset = offsets == null || count == 0 ? next : offsets[rank] * width;
      shape.setBlock(output, rank, count, offset);
      own = rank == group.rank() ? offset : own;
      next = offset + count;
    }
    return own;
  }

  private long[] checkEach(long @Nullable [] values, String name) {
    if (values == null || values.length < group.size()) {
      throw new TuttiException(
          Reason.ARGUMENT,
          "there are %d %s, but the communicator has %d ranks"
              .formatted(values == null ? 0 : values.length, name, group.size()));
    }
    for (int rank = 0; rank < group.size(); rank++) {
      if (values[rank] < 0 || values[rank] > Span.MAX_BYTES) {
        throw new TuttiException(
            Reason.COUNT,
            "%s[%d] is %d, but must be from 0 to the buffer's length"
                .formatted(name, rank, values[rank]));
      }
    }
    return values;
  }
}
