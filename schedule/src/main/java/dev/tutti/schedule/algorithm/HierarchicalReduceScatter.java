package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Layout;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import dev.tutti.schedule.algorithm.Hierarchy.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * On each host, one rank sums each block over that host, and sends it unrounded to the block's
 * owner, which rounds. A host's link carries out each block that is not its own once, in one round.
 * The sums take a round in the host for each other host: on even hosts, a rank then has just one
 * message from each local peer, and reads it in place.
 */
final class HierarchicalReduceScatter {
  /** This host's sum of the block that belongs to a rank. */
  private record Sum(int owner, Region block) {}

  private HierarchicalReduceScatter() {}

  static void reduceScatter(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    Layout layout = call.layout();
    List<Sum> sums = new ArrayList<>();
    for (int i = 1; i < layout.hosts(); i++) {
      for (int seat = 0; seat < layout.ranksOn(here.nextHost(i)); seat++) {
        int owner = layout.rankAt(here.nextHost(i), seat);
        List<Region> operands = here.collectAt(here.agentFor(owner, here.host), call.input(owner));
        if (!operands.isEmpty()) {
          sums.add(new Sum(owner, here.sum(operands)));
        }
      }
      steps.nextRound();
    }

    for (Sum sum : sums) {
      steps.send(sum.owner(), sum.block());
    }
    Level local = here.inHost();
    List<Region> operands = new ArrayList<>();
    for (int host = 0; host < layout.hosts(); host++) {
      if (host == here.host) {
        IntFunction<Region> blockOf = seat -> call.input(here.local(seat));
        operands.addAll(DirectReduction.collect(local.call(), local.steps(), blockOf));
      } else {
        operands.add(here.receiveHostSum(here.agentFor(call.rank(), host), call.output().count()));
      }
    }
    steps.reduce(operands, call.output());
  }
}
