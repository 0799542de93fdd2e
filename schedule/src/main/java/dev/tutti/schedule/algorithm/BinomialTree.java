package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import java.util.ArrayList;
import java.util.List;

/**
 * One rank's place in a binomial tree of depth ceil(log P). Aligned groups of 1, 2, 4... ranks
 * merge in pairs; the root leads every group that it is in, and the lowest rank leads any other.
 * Ranks are not rotated, so whatever the root, a subtree is a run of consecutive ranks: reductions
 * keep rank order, and a subtree's blocks travel as one message.
 *
 * @param parent the root is its own parent
 * @param own the subtree that this rank leads
 * @param children from the first merge to the last
 */
record BinomialTree(int parent, Subtree own, List<Subtree> children) {
  /** The ranks from {@code first} up to but excluding {@code end}, which one of them leads. */
  record Subtree(int leader, int first, int end) {
    int size() {
      return end - first;
    }

    boolean contains(int rank) {
      return first <= rank && rank < end;
    }
  }

  static BinomialTree of(Call call, int rank) {
    List<Subtree> children = new ArrayList<>();
    int width = 1;
    for (; width < call.size(); width *= 2) {
      int leader = group(call, rank, 2 * width).leader();
      if (leader != rank) {
        return new BinomialTree(leader, group(call, rank, width), children);
      }
      int sibling = (rank & -width) ^ width;
      if (sibling < call.size()) {
        children.add(group(call, sibling, width));
      }
    }
    return new BinomialTree(rank, group(call, rank, width), children);
  }

  boolean isRoot() {
    return parent == own.leader();
  }

  /** The blocks of the ranks {@code first} to {@code end}, in a buffer for this rank's subtree. */
  Region blocks(Region buffer, int first, int end) {
    return buffer.parts(first - own.first(), end - own.first(), own.size());
  }

  private static Subtree group(Call call, int member, int width) {
    int first = member & -width;
    int leader = (call.root() & -width) == first ? call.root() : first;
    return new Subtree(leader, first, Math.min(first + width, call.size()));
  }
}
