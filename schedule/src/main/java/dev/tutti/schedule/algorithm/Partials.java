package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;

/**
 * Room for a rank's successive partial results. A round may not overwrite what it sends, so two
 * temporaries take turns, however many rounds there are.
 */
final class Partials {
  private final Steps steps;
  private final long longest;
  private final List<Region> buffers = new ArrayList<>();
  private int turn;

  Partials(Steps steps, long longest) {
    this.steps = steps;
    this.longest = longest;
  }

  /** A place for {@code count} elements that is apart from the previous one. */
  Region next(long count) {
    if (turn == buffers.size()) {
      buffers.add(steps.temporary(longest));
    }
    Region place = buffers.get(turn).slice(0, count);
    turn = 1 - turn;
    return place;
  }

  /** Receives a peer's partial result and combines it with this rank's, the lower rank's first. */
  static void combine(Call call, Steps steps, Region own, int peer, Region to) {
    Region theirs = steps.receive(peer, own.count());
    steps.reduce(peer < call.rank() ? List.of(theirs, own) : List.of(own, theirs), to);
  }
}
