package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import dev.tutti.schedule.algorithm.BinomialTree.Subtree;
import java.util.ArrayList;
import java.util.List;

/**
 * Data flows along a {@link BinomialTree}, in ceil(log P) steps. A broadcast or a reduce moves all
 * n elements in each; the root of a gather or a scatter moves each block once. Thakur, Rabenseifner
 * and Gropp, "Optimization of collective communication operations in MPICH", 2005.
 *
 * <p>There is no v form: only the root knows the length of other ranks' blocks.
 */
final class Binomial {
  private Binomial() {}

  static void broadcast(Call call, Steps steps) {
    BinomialTree tree = BinomialTree.of(call, call.rank());
    if (!tree.isRoot()) {
      steps.receive(tree.parent(), call.output());
      steps.nextRound();
    }
    for (Subtree child : tree.children().reversed()) {
      steps.send(child.leader(), call.output());
    }
  }

  static void reduce(Call call, Steps steps) {
    BinomialTree tree = BinomialTree.of(call, call.rank());
    Region partial = call.input();
    if (!tree.children().isEmpty()) {
      Region sum = tree.isRoot() ? call.output() : steps.temporary(partial.count());
      for (Subtree child : tree.children()) {
        Partials.combine(call, steps, partial, child.leader(), sum);
        steps.nextRound();
        partial = sum;
      }
    }
    if (tree.isRoot()) {
      steps.copy(partial, call.output());
    } else {
      steps.send(tree.parent(), partial);
    }
  }

  /** Gathers the raw inputs and reduces them at the root: exact, for (P - 1)n elements there. */
  static void gatherAndReduce(Call call, Steps steps) {
    if (call.rank() != call.root()) {
      gather(call, steps);
      return;
    }
    Region all = steps.temporary(call.size() * call.input().count());
    receiveChildren(BinomialTree.of(call, call.rank()), steps, all);
    List<Region> operands = new ArrayList<>();
    for (int rank = 0; rank < call.size(); rank++) {
      operands.add(rank == call.rank() ? call.input() : all.part(rank, call.size()));
    }
    steps.reduce(operands, call.output());
  }

  static void gather(Call call, Steps steps) {
    BinomialTree tree = BinomialTree.of(call, call.rank());
    Region held = call.input();
    if (tree.isRoot() || !tree.children().isEmpty()) {
      long count = tree.own().size() * held.count();
      held = tree.isRoot() ? new Region(Region.OUTPUT, 0, count) : steps.temporary(count);
      receiveChildren(tree, steps, held);
      steps.copy(call.input(), tree.blocks(held, call.rank(), call.rank() + 1));
      steps.nextRound();
    }
    if (!tree.isRoot()) {
      steps.send(tree.parent(), held);
    }
  }

  static void scatter(Call call, Steps steps) {
    BinomialTree tree = BinomialTree.of(call, call.rank());
    long count = tree.own().size() * call.output().count();
    Region held = new Region(Region.INPUT, 0, count);
    if (!tree.isRoot()) {
      held = tree.children().isEmpty() ? call.output() : steps.temporary(count);
      steps.receive(tree.parent(), held);
      steps.nextRound();
    }
    for (Subtree child : tree.children().reversed()) {
      steps.send(child.leader(), tree.blocks(held, child.first(), child.end()));
    }
    steps.copy(tree.blocks(held, call.rank(), call.rank() + 1), call.output());
  }

  private static void receiveChildren(BinomialTree tree, Steps steps, Region held) {
    for (Subtree child : tree.children()) {
      steps.receive(child.leader(), tree.blocks(held, child.first(), child.end()));
    }
  }
}
