package dev.tutti.schedule.verify;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** What each collective promises, stated apart from any algorithm. */
final class Contract {
  private Contract() {}

  /**
   * What belongs in a block of the output: the inputs of ranks {@code first} to {@code last}, both
   * included, from element {@code offset} on.
   */
  record Source(int first, int last, long offset) {}

  /** The blocks of the input that the rank has. */
  static List<Region> inputs(Call call) {
    int blocks =
        switch (call.collective()) {
          case BARRIER, BROADCAST -> 0;
          case SCATTER, SCATTERV -> call.rank() == call.root() ? call.size() : 0;
          case REDUCE_SCATTER, REDUCE_SCATTERV, ALLTOALL, ALLTOALLV -> call.size();
          case REDUCE, ALLREDUCE, SCAN, EXSCAN, GATHER, GATHERV, ALLGATHER, ALLGATHERV -> 1;
        };
    return IntStream.range(0, blocks).mapToObj(call::input).toList();
  }

  /** The blocks of the output that the rank must have in the end. */
  static List<Region> outputs(Call call) {
    int blocks =
        switch (call.collective()) {
          case BARRIER -> 0;
          case REDUCE -> call.rank() == call.root() ? 1 : 0;
          case EXSCAN -> call.rank() > 0 ? 1 : 0;
          case GATHER, GATHERV -> call.rank() == call.root() ? call.size() : 0;
          case ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV -> call.size();
          case BROADCAST, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTERV, SCAN, SCATTER, SCATTERV -> 1;
        };
    return IntStream.range(0, blocks).mapToObj(call::output).toList();
  }

  static Source source(List<Call> calls, int rank, int block) {
    Call call = calls.get(rank);
    int root = call.root();
    int last = call.size() - 1;
    return switch (call.collective()) {
      case BARRIER -> throw new IllegalArgumentException("a barrier has no output");
      case BROADCAST -> new Source(root, root, 0);
      case REDUCE, ALLREDUCE -> new Source(0, last, 0);
      case REDUCE_SCATTER, REDUCE_SCATTERV -> new Source(0, last, call.input(rank).offset());
      case SCAN -> new Source(0, rank, 0);
      case EXSCAN -> new Source(0, rank - 1, 0);
      case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> new Source(block, block, 0);
      case SCATTER, SCATTERV -> new Source(root, root, calls.get(root).input(rank).offset());
      case ALLTOALL, ALLTOALLV -> new Source(block, block, calls.get(block).input(rank).offset());
    };
  }

  /** How far into the output the input starts in a call in place, if the rank has both. */
  static OptionalLong inPlaceShift(Call call) {
    if (inputs(call).isEmpty() || outputs(call).isEmpty()) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(
        switch (call.collective()) {
          case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> call.output(call.rank()).offset();
          case SCATTER, SCATTERV -> -call.input(call.rank()).offset();
          default -> 0;
        });
  }

  /**
   * Whether the output starts out right and may be read-only: at the root of a broadcast, and of a
   * scatter in place, whose output lies in its input.
   */
  static boolean forbidsWriting(Call call, OptionalLong shift) {
    return call.rank() == call.root()
        && switch (call.collective()) {
          case BROADCAST -> true;
          case SCATTER, SCATTERV -> shift.equals(inPlaceShift(call));
          default -> false;
        };
  }
}
