package dev.tutti.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Adapts any schedule to an input and an output that share memory, so that no algorithm has to know
 * of calls in place. Input that would be overwritten before it is read is saved first. The messages
 * stay the same, so each rank may decide for itself.
 */
public final class InPlace {
  private final long shift;
  private final List<Long> temporaries;
  private final List<Step> saves = new ArrayList<>();
  private final Map<Region, Region> saved = new HashMap<>();

  /** The written parts of the output, as disjoint intervals from start to end. */
  private final NavigableMap<Long, Long> written = new TreeMap<>();

  private InPlace(Schedule schedule, long shift) {
    this.shift = shift;
    this.temporaries = new ArrayList<>(schedule.temporaries());
  }

  /** The schedule for a call whose input element 0 is output element {@code shift}. */
  public static Schedule adapt(Schedule schedule, long shift) {
    InPlace adapter = new InPlace(schedule, shift);
    List<List<Step>> rounds = new ArrayList<>();
    for (List<Step> round : schedule.rounds()) {
      rounds.add(adapter.adaptRound(round));
    }
    rounds.addFirst(adapter.saves);
    rounds.removeIf(List::isEmpty);
    return new Schedule(List.copyOf(rounds), List.copyOf(adapter.temporaries), schedule.partials());
  }

  /** Visits the steps by how long they need their data: receives, local steps, then sends. */
  private List<Step> adaptRound(List<Step> round) {
    List<Step> adapted = new ArrayList<>();
    for (Step step : round) {
      if (step instanceof Step.Receive receive) {
        markWritten(receive.to());
        adapted.add(receive);
      }
    }
    for (Step step : round) {
      if (step instanceof Step.Copy(Region from, Region to)) {
        Region source = intact(from, to);
        if (!coincide(source, to)) {
          adapted.add(new Step.Copy(source, to));
          markWritten(to);
        }
      } else if (step instanceof Step.Reduce(List<Region> operands, Region to)) {
        adapted.add(new Step.Reduce(operands.stream().map(from -> intact(from, to)).toList(), to));
        markWritten(to);
      }
    }
    for (Step step : round) {
      if (step instanceof Step.Send(int peer, Region from)) {
        adapted.add(new Step.Send(peer, isOverwritten(from) ? save(from) : from));
      }
    }
    return adapted;
  }

  /** Where a local step that writes {@code to} finds the original contents of {@code from}. */
  private Region intact(Region from, Region to) {
    boolean overlapInPart =
        from.buffer() == Region.INPUT
            && to.buffer() == Region.OUTPUT
            && !coincide(from, to)
            && from.offset() + shift < to.end()
            && to.offset() < from.end() + shift;
    return overlapInPart || isOverwritten(from) ? save(from) : from;
  }

  private boolean coincide(Region from, Region to) {
    return from.buffer() == Region.INPUT
        && to.buffer() == Region.OUTPUT
        && from.offset() + shift == to.offset();
  }

  private boolean isOverwritten(Region from) {
    if (from.buffer() != Region.INPUT) {
      return false;
    }
    Map.Entry<Long, Long> last = written.lowerEntry(from.end() + shift);
    return last != null && last.getValue() > from.offset() + shift;
  }

  private void markWritten(Region to) {
    if (to.buffer() != Region.OUTPUT || to.count() == 0) {
      return;
    }
    long start = to.offset();
    long end = to.end();
    for (Map.Entry<Long, Long> last = written.floorEntry(end);
        last != null && last.getValue() >= start;
        last = written.floorEntry(end)) {
      start = Math.min(start, last.getKey());
      end = Math.max(end, last.getValue());
      written.remove(last.getKey());
    }
    written.put(start, end);
  }

  private Region save(Region from) {
    return saved.computeIfAbsent(
        from,
        _ -> {
          Region copy = new Region(Region.FIRST_TEMPORARY + temporaries.size(), 0, from.count());
          temporaries.add(from.count());
          saves.add(new Step.Copy(from, copy));
          return copy;
        });
  }
}
