package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import dev.tutti.schedule.algorithm.Hierarchy.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * For long vectors, cut into {@link Stripes}. A reduce-scatter in each host gives every rank the
 * unrounded sum of its slice over that host. Each cell of it goes straight to its owner, which
 * rounds. An allreduce then retraces those two rounds, and a host's link carries 2n(H - 1)/H each
 * way, which is optimal. A reduce sends the cells to the root, whose link takes in as much.
 *
 * <p>The multi-leader scheme of Bayatpour, Chakraborty, Subramoni, Lu and Panda, "Scalable
 * reduction collectives with data partitioning-based multi-leader design", 2017.
 */
final class HierarchicalReduction {
  private final Call call;
  private final Steps steps;
  private final Hierarchy here;
  private final Stripes stripes;
  private final int hosts;

  /** This rank carries the stripes from the first up to but excluding the end. */
  private final int first;

  private final int end;

  private HierarchicalReduction(Call call, Steps steps) {
    this.call = call;
    this.steps = steps;
    here = new Hierarchy(call, steps);
    stripes = new Stripes(call.layout());
    hosts = call.layout().hosts();
    first = stripes.first(here.host, here.seat);
    end = stripes.first(here.host, here.seat + 1);
  }

  static void allreduce(Call call, Steps steps) {
    if (call.layout().hosts() == 1) {
      DirectReduction.allreduce(call, steps);
      return;
    }
    HierarchicalReduction reduction = new HierarchicalReduction(call, steps);
    reduction.allgather(reduction.reduceScatter(true));
  }

  static void reduce(Call call, Steps steps) {
    if (call.layout().hosts() == 1) {
      DirectReduction.reduce(call, steps);
      return;
    }
    HierarchicalReduction reduction = new HierarchicalReduction(call, steps);
    reduction.gather(reduction.reduceScatter(call.rank() == call.root()));
  }

  /** Returns the finished cells that this rank owns, from its first stripe on. */
  private List<Region> reduceScatter(boolean intoOutput) {
    Region[][] sums = sumInHost();
    steps.nextRound();
    List<Region> owned = new ArrayList<>();
    for (int stripe = first; stripe < end; stripe++) {
      Region[] cells = sums[stripe - first];
      for (int i = 1; i < hosts; i++) {
        steps.send(stripes.carrier(here.nextHost(i), stripe), cells[here.nextHost(i)]);
      }
      long count = cells[here.host].count();
      List<Region> operands = new ArrayList<>();
      for (int host = 0; host < hosts; host++) {
        int carrier = stripes.carrier(host, stripe);
        operands.add(host == here.host ? cells[host] : here.receiveHostSum(carrier, count));
      }
      owned.add(
          intoOutput ? stripes.cell(call.output(), stripe, here.host) : steps.temporary(count));
      steps.reduce(operands, owned.getLast());
    }
    steps.nextRound();
    return owned;
  }

  /** Returns this host's sum of each cell that this rank carries, by stripe and owning host. */
  private Region[][] sumInHost() {
    Level local = here.inHost();
    IntFunction<Region> sliceOf = seat -> stripes.slice(call.input(), here.host, seat);
    List<Region> slices = DirectReduction.collect(local.call(), local.steps(), sliceOf);
    long start = sliceOf.apply(here.seat).offset();
    Region[][] sums = new Region[end - first][hosts];
    for (int stripe = first; stripe < end; stripe++) {
      for (int host = 0; host < hosts; host++) {
        Region cell = stripes.cell(call.input(), stripe, host);
        List<Region> operands = new ArrayList<>();
        for (Region slice : slices) {
          operands.add(slice.slice(cell.offset() - start, cell.count()));
        }
        sums[stripe - first][host] = here.sum(operands);
      }
    }
    return sums;
  }

  private void allgather(List<Region> owned) {
    for (int stripe = first; stripe < end; stripe++) {
      for (int i = 1; i < hosts; i++) {
        int from = here.nextHost(-i);
        steps.send(stripes.carrier(here.nextHost(i), stripe), owned.get(stripe - first));
        steps.receive(stripes.carrier(from, stripe), stripes.cell(call.output(), stripe, from));
      }
    }
    steps.nextRound();
    here.sendInHost(stripes.slice(call.output(), here.host, here.seat));
    for (int i = 1; i < here.seats(); i++) {
      int from = Math.floorMod(here.seat - i, here.seats());
      steps.receive(here.local(from), stripes.slice(call.output(), here.host, from));
    }
  }

  private void gather(List<Region> owned) {
    if (call.rank() != call.root()) {
      for (Region cell : owned) {
        steps.send(call.root(), cell);
      }
      return;
    }
    for (int stripe = 0; stripe < stripes.count(); stripe++) {
      for (int host = 0; host < hosts; host++) {
        int owner = stripes.carrier(host, stripe);
        if (owner != call.rank()) {
          steps.receive(owner, stripes.cell(call.output(), stripe, host));
        }
      }
    }
  }
}
