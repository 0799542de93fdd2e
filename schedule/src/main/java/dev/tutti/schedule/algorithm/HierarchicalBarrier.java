package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Steps;

/**
 * Ranks report to their leader, the leaders run a {@link Dissemination} barrier, and each releases
 * its host. ceil(log H) rounds across hosts.
 */
final class HierarchicalBarrier {
  private HierarchicalBarrier() {}

  static void barrier(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    if (!here.isLeader()) {
      steps.signal(here.leaderOf(here.host));
      steps.awaitSignal(here.leaderOf(here.host));
      return;
    }
    for (int seat = 1; seat < here.seats(); seat++) {
      steps.awaitSignal(here.local(seat));
    }
    steps.nextRound();
    here.amongLeaders().run(Dissemination::barrier);
    for (int seat = 1; seat < here.seats(); seat++) {
      steps.signal(here.local(seat));
    }
  }
}
