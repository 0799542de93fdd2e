package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;

/**
 * {@link BruckAllgather} on a line instead of a ring: each rank doubles its run of the raw inputs
 * below it, and then reduces them in one step. ceil(log P) rounds, exact, and rank r receives rn
 * elements.
 */
final class BruckScan {
  private BruckScan() {}

  static void scan(Call call, Steps steps) {
    steps.reduce(inputsUpToOwn(call, steps), call.output());
  }

  static void exscan(Call call, Steps steps) {
    List<Region> inputs = inputsUpToOwn(call, steps);
    if (call.rank() > 0) {
      steps.reduce(inputs.subList(0, call.rank()), call.output());
    }
  }

  private static List<Region> inputsUpToOwn(Call call, Steps steps) {
    int rank = call.rank();
    int blocks = rank + 1;
    Region held = steps.temporary(blocks * call.input().count());
    steps.copy(call.input(), held.part(rank, blocks));
    for (int have = 1; have < call.size(); have *= 2) {
      int lowest = Math.max(0, blocks - have);
      if (rank + have < call.size()) {
        steps.send(rank + have, have == 1 ? call.input() : held.parts(lowest, blocks, blocks));
      }
      if (have <= rank) {
        steps.receive(rank - have, held.parts(Math.max(0, lowest - have), lowest, blocks));
      }
      steps.nextRound();
    }
    List<Region> inputs = new ArrayList<>();
    for (int lower = 0; lower < blocks; lower++) {
      inputs.add(held.part(lower, blocks));
    }
    return inputs;
  }
}
