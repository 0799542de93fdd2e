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
 * For short blocks, which cost less to copy than to send: the blocks between one rank and all the
 * ranks of another host share a message. So a rank has H - 1 messages across hosts, and each block
 * still crosses once. There is no v form, since no rank knows the lengths that it would forward.
 */
final class Bundles {
  private Bundles() {}

  static void gather(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    List<Region> blocks = here.collectAt(here.leaderOf(here.host), call.input());
    if (call.rank() == call.root()) {
      for (int seat = 0; seat < blocks.size(); seat++) {
        steps.copy(blocks.get(seat), call.output(here.local(seat)));
      }
      for (int i = 1; i < call.layout().hosts(); i++) {
        receiveBundle(call, steps, here.leaderOf(here.nextHost(i)));
      }
    } else if (here.isLeader()) {
      Region bundle = Packing.pack(steps, blocks);
      steps.nextRound();
      steps.send(call.root(), bundle);
    }
  }

  static void scatter(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    if (!here.isLeader()) {
      steps.receive(here.leaderOf(here.host), call.output());
      return;
    }
    IntFunction<Region> blockOf;
    if (call.rank() == call.root()) {
      List<Region> bundles = new ArrayList<>();
      for (int i = 1; i < call.layout().hosts(); i++) {
        bundles.add(Packing.pack(steps, blocksOf(call, here.nextHost(i), call::input)));
      }
      steps.nextRound();
      for (int i = 1; i < call.layout().hosts(); i++) {
        steps.send(here.leaderOf(here.nextHost(i)), bundles.get(i - 1));
      }
      blockOf = seat -> call.input(here.local(seat));
    } else {
      Region bundle = steps.receive(call.root(), here.seats() * call.output().count());
      steps.nextRound();
      blockOf = seat -> bundle.part(seat, here.seats());
    }
    for (int i = 1; i < here.seats(); i++) {
      int seat = (here.seat + i) % here.seats();
      steps.send(here.local(seat), blockOf.apply(seat));
    }
    steps.copy(blockOf.apply(here.seat), call.output());
  }

  /** An alltoall in each host brings all its blocks for a rank to that rank's agent there. */
  static void alltoall(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    List<List<Integer>> clients = clientsBySeat(call, here);
    List<Region> outgoing = new ArrayList<>();
    for (List<Integer> ranks : clients) {
      outgoing.add(Packing.pack(steps, ranks.stream().map(call::input).toList()));
    }
    steps.nextRound();

    Level local = here.inHost();
    List<Region> incoming = DirectReduction.collect(local.call(), local.steps(), outgoing::get);
    List<Integer> own = clients.get(here.seat);
    List<Region> bundles = new ArrayList<>();
    for (int i = 0; i < own.size(); i++) {
      List<Region> blocks = new ArrayList<>();
      for (Region message : incoming) {
        blocks.add(message.part(i, own.size()));
      }
      bundles.add(Packing.pack(steps, blocks));
    }
    steps.nextRound();

    for (int i = 1; i < own.size(); i++) {
      steps.send(own.get(i), bundles.get(i));
    }
    Packing.unpack(steps, bundles.getFirst(), blocksOf(call, here.host, call::output));
    for (int i = 1; i < call.layout().hosts(); i++) {
      receiveBundle(call, steps, here.agentFor(call.rank(), here.nextHost(-i)));
    }
  }

  /** The ranks whose agent each seat of this host is: its own, then those of the next hosts. */
  private static List<List<Integer>> clientsBySeat(Call call, Hierarchy here) {
    Layout layout = call.layout();
    List<List<Integer>> clients = new ArrayList<>();
    for (int seat = 0; seat < here.seats(); seat++) {
      clients.add(new ArrayList<>());
    }
    for (int i = 0; i < layout.hosts(); i++) {
      for (int seat = 0; seat < layout.ranksOn(here.nextHost(i)); seat++) {
        int rank = layout.rankAt(here.nextHost(i), seat);
        clients.get(layout.seatOf(here.agentFor(rank, here.host))).add(rank);
      }
    }
    return clients;
  }

  /** Receives into the output the blocks of all the ranks of the peer's host. */
  private static void receiveBundle(Call call, Steps steps, int peer) {
    List<Region> blocks = blocksOf(call, call.layout().hostOf(peer), call::output);
    Packing.unpack(steps, steps.receive(peer, blocks.size() * call.output().count()), blocks);
  }

  private static List<Region> blocksOf(Call call, int host, IntFunction<Region> blockOfRank) {
    List<Region> blocks = new ArrayList<>();
    for (int seat = 0; seat < call.layout().ranksOn(host); seat++) {
      blocks.add(blockOfRank.apply(call.layout().rankAt(host, seat)));
    }
    return blocks;
  }
}
