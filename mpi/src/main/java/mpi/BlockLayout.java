package mpi;

import org.jspecify.annotations.Nullable;

/**
 * One side of a collective's v form, as the runtime takes it. Reused, so that calls allocate
 * nothing.
 */
final class BlockLayout {
  private final String side;
  private long[] counts = {};
  private long[] offsets = {};

  /** The side, "send" or "receive", names the arguments in errors. */
  BlockLayout(String side) {
    this.side = side;
  }

  void resize(int ranks) {
    counts = new long[ranks];
    offsets = new long[ranks];
  }

  long[] counts(int @Nullable [] values) {
    return widen(values, counts, "counts");
  }

  long[] offsets(int @Nullable [] values) {
    return widen(values, offsets, "displacements");
  }

  private long[] widen(int @Nullable [] from, long[] to, String name) {
    if (from == null || from.length < to.length) {
      throw tooFew(from, name);
    }
    for (int rank = 0; rank < to.length; rank++) {
      to[rank] = from[rank];
    }
    return to;
  }

  private MPIException tooFew(int @Nullable [] values, String name) {
    return new MPIException(
        MPI.ERR_ARG,
        "there are %d %s %s, but the communicator has %d ranks"
            .formatted(values == null ? 0 : values.length, side, name, counts.length));
  }
}
