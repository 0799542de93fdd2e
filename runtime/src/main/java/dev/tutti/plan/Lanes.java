package dev.tutti.plan;

import dev.tutti.engine.Engine;
import dev.tutti.engine.Group;
import dev.tutti.engine.Peer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The runs that share a long call with the caller's own, which is lane 0. All follow one plan, and
 * take its slices in turn. Each has its own temporaries and its own tag, so none waits for another.
 */
final class Lanes {
  /** Calls that are 2^28 apart are never unfinished together, so these bits of a tag are free. */
  private static final int TAG_SHIFT = 28;

  private final Engine engine;
  private final Group group;
  private final List<Run> runs = new ArrayList<>();

  Lanes(Engine engine, Group group) {
    this.engine = engine;
    this.group = group;
  }

  static int tag(int call, int lane) {
    return call ^ lane << TAG_SHIFT;
  }

  /** Starts all lanes but the first, and leaves them to the engine. */
  void fork(Run first, long lanes) {
    for (int lane = 1; lane < lanes; lane++) {
      if (runs.size() < lane) {
        runs.add(new Run(engine, group));
      }
      runs.get(lane - 1).follow(first, lane);
    }
  }

  boolean areDone() {
    return unfinished() == null;
  }

  @Nullable Peer awaitedPeer() {
    Run run = unfinished();
    return run == null ? null : run.awaitedPeer();
  }

  private @Nullable Run unfinished() {
    for (int i = 0; i < runs.size(); i++) {
      if (!runs.get(i).isDone()) {
        return runs.get(i);
      }
    }
    return null;
  }
}
