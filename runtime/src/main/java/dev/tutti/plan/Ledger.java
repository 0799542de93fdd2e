package dev.tutti.plan;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.choice.Situation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** The algorithms that one rank has run, on all its communicators. Thread-safe. */
public final class Ledger {
  /** An algorithm, where it ran, and why it was chosen. */
  public record Choice(String collective, String algorithm, int ranks, int hosts, String reason) {}

  /** How often a choice was made, and for which sizes. */
  public record Entry(Choice choice, long calls, long leastBytes, long mostBytes) {
    /** Both entries for one choice, as one. */
    public Entry plus(Entry other) {
      return new Entry(
          choice,
          calls + other.calls,
          Math.min(leastBytes, other.leastBytes),
          Math.max(mostBytes, other.mostBytes));
    }
  }

  private static final class Tally {
    final AtomicLong calls = new AtomicLong();
    long leastBytes = Long.MAX_VALUE;
    long mostBytes;
  }

  private final Map<Choice, Tally> tallies = new LinkedHashMap<>();

  /** The counter for the calls of a new plan. */
  synchronized AtomicLong counter(Situation situation, Algorithm algorithm, String reason) {
    Choice choice =
        new Choice(
            situation.collective().label(),
            algorithm.name(),
            situation.ranks(),
            situation.layout().hosts(),
            reason);
    Tally tally = tallies.computeIfAbsent(choice, _ -> new Tally());
    tally.leastBytes = Math.min(tally.leastBytes, situation.bytes());
    tally.mostBytes = Math.max(tally.mostBytes, situation.bytes());
    return tally.calls;
  }

  public synchronized List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    tallies.forEach(
        (choice, tally) ->
            entries.add(new Entry(choice, tally.calls.get(), tally.leastBytes, tally.mostBytes)));
    return entries;
  }
}
