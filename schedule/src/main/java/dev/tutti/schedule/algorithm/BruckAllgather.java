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
    // One copy serves as many blocks as follow each other in the output.
    long copied = 0;
    for (int i = 0; i < call.size(); ) {
      Region run = call.output(call.neighbour(i++));
      while (i < call.size() && call.output(call.neighbour(i)).offset() == run.end()) {
        run = run.slice(0, run.count() + call.output(call.neighbour(i++)).count());
      }
      steps.copy(held.slice(copied, run.count()), run);
      copied += run.count();
    }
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
    for (int have = 1; have < size; have *= 2) {
      int more = Math.min(have, size - have);
      steps.send(call.neighbour(-have), have == 1 ? call.input() : held.slice(0, start[more]));
      steps.receive(
          call.neighbour(have), held.slice(start[have], start[have + more] - start[have]));
      steps.nextRound();
    }
    return held;
  }
}
