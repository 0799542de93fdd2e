package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Blocks;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;

/**
 * Each rank holds a run of blocks that starts with its own, and doubles it with the run of the rank
 * just past its end. ceil(log P) rounds for any P, in which each block arrives once. Bruck, Ho,
 * Kipnis, Upfal and Weathersby, "Efficient algorithms for all-to-all communications in multiport
 * message-passing systems", 1997.
 *
 * <p>Gathering raw inputs this way and reducing them in one step is exact, for (P - 1)n elements a
 * rank.
 */
final class BruckAllgather {
  private BruckAllgather() {}

  static void allgather(Call call, Steps steps) {
    Region held = gather(call, steps, call.outputs());
    List<Region> blocks = new ArrayList<>();
    for (int i = 0; i < call.size(); i++) {
      blocks.add(call.output(call.neighbour(i)));
    }
    Packing.unpack(steps, held, blocks);
  }

  static void allreduce(Call call, Steps steps) {
    int size = call.size();
    Region held = gather(call, steps, call.inputs());
    List<Region> operands = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      operands.add(held.part(Math.floorMod(rank - call.rank(), size), size));
    }
    steps.reduce(operands, call.output());
  }

  /** Returns every rank's input, packed, from this rank's own onwards round the ring. */
  private static Region gather(Call call, Steps steps, Blocks blocks) {
    int size = call.size();
    long[] start = new long[size + 1];
    for (int i = 0; i < size; i++) {
      start[i + 1] = start[i] + blocks.count(call.neighbour(i));
    }
    Region held = steps.temporary(start[size]);
    steps.copy(call.input(), held.slice(0, start[1]));
    spread(call, steps, call.input(), held, start);
    return held;
  }

  /**
   * Fills {@code held} but for its first block, which it must have by the end of the first round.
   *
   * @param own that block, where the first round can read it
   * @param start where the block of each neighbour lies in {@code held}, and then its length
   */
  static void spread(Call call, Steps steps, Region own, Region held, long[] start) {
    int size = call.size();
    for (int have = 1; have < size; have *= 2) {
      int more = Math.min(have, size - have);
      steps.send(call.neighbour(-have), have == 1 ? own : held.slice(0, start[more]));
      steps.receive(
          call.neighbour(have), held.slice(start[have], start[have + more] - start[have]));
      steps.nextRound();
    }
  }
}
