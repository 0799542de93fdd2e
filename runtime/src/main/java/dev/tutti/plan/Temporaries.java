package dev.tutti.plan;

import static java.util.Objects.requireNonNull;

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
 * Decides where a schedule's temporaries live. One that is only received, and then read by
 * reductions of the same round, needs no memory: they read the message itself. Nor does one that
 * only saves input for a send of the next round, since the send can take that copy. The others are
 * laid out in the plan's scratch block, but for exact partial sums, whose length varies.
 */
final class Temporaries {
  private static final long CACHE_LINE = 64;

  private final int width;
  private final Map<Integer, Step.Receive> fused = new HashMap<>();

  /** The number of each temporary that holds an exact partial sum. */
  private final Map<Integer, Integer> partials = new HashMap<>();

  /** For each buffer, how many steps that name it are still to be compiled. */
  private final int[] uses;

  private final Map<Region, Region> savedOnlyToSend = new HashMap<>();
  private final long[] offsets;
  private long scratchBytes;

  /** Unless the sum is {@code exact}, a partial is a temporary like any other. */
  Temporaries(Schedule schedule, int width, boolean exact) {
    this.width = width;
    this.offsets = new long[Region.FIRST_TEMPORARY + schedule.temporaries().size()];
    this.uses = new int[offsets.length];
    for (List<Step> round : schedule.rounds()) {
      for (Step step : round) {
        regions(step).forEach(region -> uses[region.buffer()]++);
      }
    }
    schedule.rounds().forEach(this::fuse);
    if (schedule.rounds().size() > 1) {
      fuseSaves(schedule.rounds().get(0), schedule.rounds().get(1));
    }
    for (int buffer = Region.FIRST_TEMPORARY; buffer < offsets.length; buffer++) {
      long count = schedule.temporaries().get(buffer - Region.FIRST_TEMPORARY);
      Region whole = new Region(buffer, 0, count);
      if (exact && schedule.isPartial(whole)) {
        partials.put(buffer, partials.size());
      } else if (!isFused(whole) && original(whole) == null) {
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
    return fused.containsKey(region.buffer());
  }

  boolean isPartial(Region region) {
    return partials.containsKey(region.buffer());
  }

  /** The message that a fused operand lies in. */
  Step.Receive messageOf(Region operand) {
    return requireNonNull(fused.get(operand.buffer()));
  }

  /** Notes that a fused operand is read, and returns whether its message is read again later. */
  boolean read(Region operand) {
    return --uses[operand.buffer()] > 1;
  }

  /** The input that a send should copy by itself, in place of this temporary; or null. */
  @Nullable Region original(Region saved) {
    return savedOnlyToSend.get(saved);
  }

  Place place(Region region) {
    Integer partial = partials.get(region.buffer());
    if (partial != null) {
      return new Place(Place.PARTIAL, 0, partial);
    }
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
  private void fuse(List<Step> round) {
    Map<Integer, Step.Receive> lastFromPeer = new HashMap<>();
    Map<Integer, List<Region>> reads = new HashMap<>();
    for (Step step : round) {
      if (step instanceof Step.Receive receive) {
        lastFromPeer.put(receive.peer(), receive);
      } else if (step instanceof Step.Reduce reduce) {
        for (Region operand : reduce.operands()) {
          reads.putIfAbsent(operand.buffer(), new ArrayList<>());
          reads.get(operand.buffer()).add(operand);
        }
      }
    }
    for (Step.Receive receive : lastFromPeer.values()) {
      Region to = receive.to();
      List<Region> operands = reads.get(to.buffer());
      // Nothing else writes the temporary then, so the operands lie within the message.
      if (to.isTemporary() && operands != null && uses[to.buffer()] == 1 + operands.size()) {
        fused.put(to.buffer(), receive);
      }
    }
  }

  /** A round starts its sends before it writes anything, so the input is still intact then. */
  private void fuseSaves(List<Step> saves, List<Step> next) {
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
