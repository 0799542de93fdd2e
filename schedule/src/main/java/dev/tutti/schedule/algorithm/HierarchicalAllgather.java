package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import dev.tutti.schedule.algorithm.Hierarchy.Level;
import java.util.ArrayList;
import java.util.List;

/** Each block enters each other host once, and is shared there. */
final class HierarchicalAllgather {
  private HierarchicalAllgather() {}

  /**
   * For long blocks. Each goes straight to its agent on every other host, which passes it on there.
   * A rank sends H - 1 messages across hosts, and nothing is packed.
   */
  static void direct(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    for (int i = 1; i < call.layout().hosts(); i++) {
      steps.send(here.agentFor(call.rank(), here.nextHost(i)), call.input());
    }
    here.sendInHost(call.input());
    for (int i = 1; i < call.size(); i++) {
      int source = call.neighbour(-i);
      if (call.layout().hostOf(source) == here.host
          || here.agentFor(source, here.host) == call.rank()) {
        steps.receive(source, call.output(source));
      }
    }
    steps.copy(call.input(), call.output(call.rank()));
    steps.nextRound();

    for (int source = 0; source < call.size(); source++) {
      if (call.layout().hostOf(source) != here.host) {
        int agent = here.agentFor(source, here.host);
        if (agent == call.rank()) {
          here.sendInHost(call.output(source));
        } else {
          steps.receive(agent, call.output(source));
        }
      }
    }
  }

  /**
   * For short blocks. Each leader packs its host's blocks, the leaders double what they hold as in
   * {@link BruckAllgather}, and every rank unpacks the whole. ceil(log H) rounds across hosts.
   */
  static void bruck(Call call, Steps steps) {
    Hierarchy here = new Hierarchy(call, steps);
    int hosts = call.layout().hosts();
    // The blocks are packed host by host, from this one onwards round the ring.
    List<Region> blocks = new ArrayList<>();
    long[] start = new long[hosts + 1];
    for (int i = 0; i < hosts; i++) {
      start[i + 1] = start[i];
      for (int seat = 0; seat < call.layout().ranksOn(here.nextHost(i)); seat++) {
        blocks.add(call.output(call.layout().rankAt(here.nextHost(i), seat)));
        start[i + 1] += blocks.getLast().count();
      }
    }
    Region held = steps.temporary(start[hosts]);
    if (here.isLeader()) {
      steps.copy(call.input(), held.slice(0, call.input().count()));
      long packed = call.input().count();
      for (int seat = 1; seat < here.seats(); seat++) {
        steps.receive(here.local(seat), held.slice(packed, blocks.get(seat).count()));
        packed += blocks.get(seat).count();
      }
      steps.nextRound();
      Level leaders = here.amongLeaders();
      BruckAllgather.spread(leaders.call(), leaders.steps(), held.slice(0, packed), held, start);
      here.sendInHost(held);
    } else {
      steps.send(here.leaderOf(here.host), call.input());
      steps.nextRound();
      steps.receive(here.leaderOf(here.host), held);
    }
    Packing.unpack(steps, held, blocks);
  }
}
