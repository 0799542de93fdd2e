package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;

/**
 * A block that must go i ranks ahead takes one hop for each bit of i, and all blocks that take the
 * same hop share a message. ceil(log P) exchanges of up to P/2 blocks. Bruck, Ho, Kipnis, Upfal and
 * Weathersby, "Efficient algorithms for all-to-all communications in multiport message-passing
 * systems", 1997.
 *
 * <p>A rank must know the length of the blocks that it forwards. That holds for an uneven
 * reduce-scatter, whose raw inputs then meet in one exact step, but not for an uneven alltoall.
 */
final class BruckAlltoall {
  private BruckAlltoall() {}

  static void alltoall(Call call, Steps steps) {
    List<Region> blocks = exchange(call, steps);
    for (int source = 0; source < call.size(); source++) {
      steps.copy(blocks.get(source), call.output(source));
    }
  }

  static void reduceScatter(Call call, Steps steps) {
    steps.reduce(exchange(call, steps), call.output());
  }

  /** Returns the blocks that are meant for this rank, by the rank that they come from. */
  private static List<Region> exchange(Call call, Steps steps) {
    int size = call.size();
    // Slot i holds a block whose whole journey is i ranks long.
    Region[] slots = new Region[size];
    long longest = 0;
    for (int i = 0; i < size; i++) {
      slots[i] = call.input(call.neighbour(i));
      longest = Math.max(longest, slots[i].count());
    }
    Region outgoing = steps.temporary(size / 2 * longest);
    for (int hop = 1; hop < size; hop *= 2) {
      Region incoming = steps.temporary(size / 2 * longest);
      long sent = 0;
      long received = 0;
      for (int i = hop; i < size; i = (i + 1) | hop) {
        steps.copy(slots[i], outgoing.slice(sent, slots[i].count()));
        sent += slots[i].count();
        int destination = call.neighbour(i & -(2 * hop));
        slots[i] = incoming.slice(received, call.inputs().count(destination));
        received += slots[i].count();
      }
      steps.nextRound();
      steps.send(call.neighbour(hop), outgoing.slice(0, sent));
      steps.receive(call.neighbour(-hop), incoming.slice(0, received));
      steps.nextRound();
    }
    List<Region> bySource = new ArrayList<>();
    for (int source = 0; source < size; source++) {
      bySource.add(slots[Math.floorMod(call.rank() - source, size)]);
    }
    return bySource;
  }
}
