package dev.tutti.plan;

import dev.tutti.plan.Instruction.Place;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Schedule;
import dev.tutti.schedule.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a schedule's temporaries live. One that is only received, and then read by a
 * reduction of the same round, needs no memory: the reduction reads the message itself. Nor does
 * one that only saves input for a send of the next round, since the send can take that copy. The
 * others are laid out in the plan's scratch block.
 */
final class Temporaries {
  private static final long CACHE_LINE = 64;

  private final int width;
  private final Map<Integer, Integer> fusedSenders = new HashMap<>();
  private final Map<Region, Region> savedOnlyToSend = new HashMap<>();
  private final long[] offsets;
  private long scratchBytes;

  Temporaries(Schedule schedule, int width) {
    this.width = width;
    this.offsets = new long[Region.FIRST_TEMPORARY + schedule.temporaries().size()];
    int[] uses = new int[offsets.length];
    for (List<Step> round : schedule.rounds()) {
      for (Step step : round) {
        regions(step).forEach(region -> uses[region.buffer()]++);
      }
    }
    schedule.rounds().forEach(round -> fuse(round, uses));
    if (schedule.rounds().size() > 1) {
      fuseSaves(schedule.rounds().get(0), schedule.rounds().get(1), uses);
    }
    for (int buffer = Region.FIRST_TEMPORARY; buffer < offsets.length; buffer++) {
      long count = schedule.temporaries().get(buffer - Region.FIRST_TEMPORARY);
      if (!fusedSenders.containsKey(buffer) && original(new Region(buffer, 0, count)) == null) {
        offsets[buffer] = reserve(count).offset();
      }
    }
  }

  /** More room in the scratch block. */
  Place reserve(long count) {
    Place place = new Place(Place.SCRATCH, scratchBytes);
    scratchBytes += Math.ceilDiv(count * width, CACHE_LINE) * CACHE_LINE;
    return place;
  }

  long scratchBytes() {
    return scratchBytes;
  }

  boolean isFused(Region region) {
    return fusedSenders.containsKey(region.buffer());
  }

  int senderOf(Region fused) {
    return fusedSenders.getOrDefault(fused.buffer(), -1);
  }

  /** The input that a send should copy by itself, in place of this temporary; or null. */
  @Nullable Region original(Region saved) {
    return savedOnlyToSend.get(saved);
  }

  Place place(Region region) {
    long offset = offsets[region.buffer()] + region.offset() * width;
    return switch (region.buffer()) {
      case Region.INPUT -> new Place(Place.INPUT, offset);
      case Region.OUTPUT -> new Place(Place.OUTPUT, offset);
      default -> new Place(Place.SCRATCH, offset);
    };
  }

  /**
   * Only a peer's last message of a round can wait for the reduction: messages keep their order.
   */
  private void fuse(List<Step> round, int[] uses) {
    Map<Integer, Region> lastFromPeer = new HashMap<>();
    Map<Integer, Region> operands = new HashMap<>();
    for (Step step : round) {
      if (step instanceof Step.Receive(int peer, Region to)) {
        lastFromPeer.put(peer, to);
      } else if (step instanceof Step.Reduce reduce) {
        reduce.operands().forEach(operand -> operands.put(operand.buffer(), operand));
      }
    }
    lastFromPeer.forEach(
        (peer, to) -> {
          Region read = operands.get(to.buffer());
          if (to.isTemporary()
              && uses[to.buffer()] == 2
              && read != null
              && read.offset() == to.offset()
              && read.count() == to.count()) {
            fusedSenders.put(to.buffer(), peer);
          }
        });
  }

  /** A round starts its sends before it writes anything, so the input is still intact then. */
  private void fuseSaves(List<Step> saves, List<Step> next, int[] uses) {
    Map<Region, Region> originals = new HashMap<>();
    for (Step step : saves) {
      if (!(step instanceof Step.Copy(Region from, Region to))
          || from.buffer() != Region.INPUT
          || !to.isTemporary()) {
        return;
      }
      originals.put(to, from);
    }
    for (Step step : next) {
      if (step instanceof Step.Send(int _, Region from)
          && uses[from.buffer()] == 2
          && originals.containsKey(from)) {
        savedOnlyToSend.put(from, originals.get(from));
      }
    }
  }

  private static List<Region> regions(Step step) {
    if (step instanceof Step.Send send) {
      return List.of(send.from());
    } else if (step instanceof Step.Receive receive) {
      return List.of(receive.to());
    } else if (step instanceof Step.Copy copy) {
      return List.of(copy.from(), copy.to());
    }
    Step.Reduce reduce = (Step.Reduce) step;
    List<Region> regions = new ArrayList<>(reduce.operands());
    regions.add(reduce.to());
    return regions;
  }
}
