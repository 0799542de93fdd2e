package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import dev.tutti.schedule.algorithm.BinomialTree.Subtree;
import java.util.List;

/**
 * For short vectors. Each leader reads its host's raw inputs, and only leaders use the network.
 * They pass on unrounded sums, so that the last step is the only one to round.
 */
final class LeaderReduction {
  private LeaderReduction() {}

  /** Each leader sends its sum to every other: one round of H - 1 messages across hosts. */
  static void oneShot(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    List<Region> operands = here.collectAt(here.leaderOf(here.host), call.input());
    int hosts = call.layout().hosts();
    if (here.isLeader()) {
      if (hosts > 1) {
        Region own = here.sum(operands);
        steps.nextRound();
        for (int i = 1; i < hosts; i++) {
          steps.send(here.leaderOf(here.nextHost(i)), own);
        }
        operands.clear();
        for (int host = 0; host < hosts; host++) {
          int leader = here.leaderOf(host);
          operands.add(host == here.host ? own : here.receiveHostSum(leader, own.count()));
        }
      }
      steps.reduce(operands, call.output());
    }
    steps.nextRound();
    here.inHost().run(Direct::broadcast);
  }

  /** {@link RecursiveDoubling} among the leaders: about log H rounds across hosts. */
  static void doubling(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    List<Region> operands = here.collectAt(here.leaderOf(here.host), call.input());
    if (here.isLeader()) {
      doubleAmongLeaders(call, steps, here, operands);
    } else {
      steps.nextRound();
    }
    here.inHost().run(Direct::broadcast);
  }

  /** Sums go up a {@link BinomialTree} of hosts: ceil(log H) steps across hosts. */
  static void binomial(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    List<Region> operands = here.collectAt(here.leaderOf(here.host), call.input());
    if (!here.isLeader()) {
      return;
    }
    BinomialTree tree = BinomialTree.of(here.amongLeaders().call(), here.host);
    for (Subtree child : tree.children()) {
      Region sum = here.receiveLeadersSum(child.leader(), child.size() > 1, call.input().count());
      operands.add(child.first() < here.host ? 0 : operands.size(), sum);
    }
    if (tree.isRoot()) {
      steps.reduce(operands, call.output());
    } else {
      Region sum = here.sum(operands);
      steps.nextRound();
      steps.send(here.leaderOf(tree.parent()), sum);
    }
  }

  /** Leaves the result in the output, for this round's sends to read. */
  private static void doubleAmongLeaders(
      Call call, Steps steps, Hierarchy here, List<Region> operands) {
    Hypercube cube = new Hypercube(here.amongLeaders().call());
    long count = call.input().count();
    if (cube.sitsOut()) {
      Region own = here.sum(operands);
      steps.nextRound();
      steps.send(here.leaderOf(here.host + 1), own);
      steps.nextRound();
      steps.receive(here.leaderOf(here.host + 1), call.output());
      steps.nextRound();
      return;
    }
    if (cube.isPaired(here.host)) {
      operands.addFirst(here.receiveHostSum(here.leaderOf(here.host - 1), count));
    }
    for (int bit = 1; bit < cube.corners(); bit *= 2) {
      Region own = here.sum(operands);
      steps.nextRound();
      int partner = cube.partner(bit);
      steps.send(here.leaderOf(partner), own);
      Region theirs = here.receiveLeadersSum(partner, bit > 1 || cube.isPaired(partner), count);
      operands = partner < here.host ? List.of(theirs, own) : List.of(own, theirs);
    }
    steps.reduce(operands, call.output());
    steps.nextRound();
    if (cube.isPaired(here.host)) {
      steps.send(here.leaderOf(here.host - 1), call.output());
    }
  }
}
