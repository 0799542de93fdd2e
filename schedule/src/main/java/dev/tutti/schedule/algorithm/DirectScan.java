package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;

/**
 * Each rank owns a part of the vector, reads that part of every raw input, and computes every
 * rank's prefix of it. Two rounds of P - 1 messages and under 2n elements a rank:
 * bandwidth-optimal, and exact. No prefix can build on the rounded one before it, so a rank does
 * about nP/2 operations.
 */
final class DirectScan {
  private DirectScan() {}

  static void scan(Call call, Steps steps) {
    prefixes(call, steps, 1);
    if (call.rank() == 0) {
      steps.copy(call.input(), call.output());
    }
  }

  static void exscan(Call call, Steps steps) {
    prefixes(call, steps, 0);
  }

  /** Gives each rank r above 0 the reduction of the first r + {@code ownInputs} inputs. */
  private static void prefixes(Call call, Steps steps, int ownInputs) {
    int size = call.size();
    int rank = call.rank();
    int contributors = size - 1 + ownInputs;
    Region own = call.input().part(rank, size);
    for (int i = 1; i < size && rank < contributors; i++) {
      steps.send(call.neighbour(i), call.input().part(call.neighbour(i), size));
    }
    List<Region> inputs = new ArrayList<>();
    for (int source = 0; source < contributors; source++) {
      inputs.add(source == rank ? own : steps.receive(source, own.count()));
    }
    Region[] prefixes = new Region[size];
    for (int target = 1; target < size; target++) {
      prefixes[target] =
          target == rank ? call.output().part(rank, size) : steps.temporary(own.count());
      steps.reduce(inputs.subList(0, target + ownInputs), prefixes[target]);
    }
    steps.nextRound();

    for (int i = 1; i < size; i++) {
      if (call.neighbour(i) > 0) {
        steps.send(call.neighbour(i), prefixes[call.neighbour(i)]);
      }
      if (rank > 0) {
        steps.receive(call.neighbour(-i), call.output().part(call.neighbour(-i), size));
      }
    }
  }
}
