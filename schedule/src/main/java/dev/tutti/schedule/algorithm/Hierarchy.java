package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Layout;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import dev.tutti.schedule.algorithm.Hierarchy.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * One rank's place among the hosts, and the parts that hierarchical algorithms are composed of. A
 * host's leader is its lowest rank, or the root if that is there.
 */
final class Hierarchy {
  /** Some of the ranks, numbered from 0 as if they were all, so that a flat algorithm fits. */
  record Level(Call call, Steps steps) {
    void run(BiConsumer<Call, Steps> algorithm) {
      algorithm.accept(call, steps);
    }
  }

  final Layout layout;

  /** This rank's host and its seat there. */
  final int host;

  final int seat;

  private final Call call;
  private final Steps steps;

  Hierarchy(Call call, Steps steps) {
    this.call = call;
    this.steps = steps;
    this.layout = call.layout();
    this.host = layout.hostOf(call.rank());
    this.seat = layout.seatOf(call.rank());
  }

  /** How many ranks this host has. */
  int seats() {
    return layout.ranksOn(host);
  }

  /** The rank in a seat of this host. */
  int local(int anySeat) {
    return layout.rankAt(host, anySeat);
  }

  /** The host {@code distance} places further round the ring of all hosts; negative goes back. */
  int nextHost(int distance) {
    return Math.floorMod(host + distance, layout.hosts());
  }

  int leaderOf(int anyHost) {
    return anyHost == layout.hostOf(call.root()) ? call.root() : layout.rankAt(anyHost, 0);
  }

  boolean isLeader() {
    return call.rank() == leaderOf(host);
  }

  /**
   * The rank of a host that handles the block of any rank: the rank itself if it is there. Blocks
   * are dealt round the seats, from another seat for each host so that small hosts do not pile up.
   */
  int agentFor(int rank, int anyHost) {
    int home = layout.hostOf(rank);
    return home == anyHost
        ? rank
        : layout.rankAt(anyHost, (layout.seatOf(rank) + home) % layout.ranksOn(anyHost));
  }

  /** The ranks of this host, by seat. Its leader is their root. */
  Level inHost() {
    return new Level(part(seat, seats(), layout.seatOf(leaderOf(host))), steps.among(this::local));
  }

  /** The leaders, by host. Only a leader takes part. */
  Level amongLeaders() {
    return new Level(
        part(host, layout.hosts(), layout.hostOf(call.root())), steps.among(this::leaderOf));
  }

  /** Sends to every other rank of this host. */
  void sendInHost(Region from) {
    for (int i = 1; i < seats(); i++) {
      steps.send(local((seat + i) % seats()), from);
    }
  }

  /**
   * Brings a region of every rank of this host to one of them, which gets them by seat and leaves
   * the round open. The others get an empty list.
   */
  List<Region> collectAt(int collector, Region own) {
    List<Region> operands = new ArrayList<>();
    if (call.rank() != collector) {
      steps.send(collector, own);
      return operands;
    }
    for (int from = 0; from < seats(); from++) {
      operands.add(from == seat ? own : steps.receive(local(from), own.count()));
    }
    return operands;
  }

  /** The unrounded sum of some operands. A single one is its own sum, and so stays raw. */
  Region sum(List<Region> operands) {
    if (operands.size() == 1) {
      return operands.getFirst();
    }
    Region partial = steps.partial(operands.getFirst().count());
    steps.reduce(operands, partial);
    return partial;
  }

  /** Receives the {@link #sum} over the ranks of the peer's host. */
  Region receiveHostSum(int peer, long count) {
    return layout.ranksOn(layout.hostOf(peer)) == 1
        ? steps.receive(peer, count)
        : steps.receivePartial(peer, count);
  }

  /** Receives from a host's leader the {@link #sum} over that host, and more if it has merged. */
  Region receiveLeadersSum(int from, boolean hasMerged, long count) {
    int leader = leaderOf(from);
    return hasMerged ? steps.receivePartial(leader, count) : receiveHostSum(leader, count);
  }

  private Call part(int rank, int size, int root) {
    return new Call(
        call.collective(), rank, Layout.oneHost(size), root, call.inputs(), call.outputs());
  }
}
