package dev.tutti.plan;

import dev.tutti.engine.Engine;
import dev.tutti.engine.Group;
import dev.tutti.engine.Peer;
import org.jspecify.annotations.Nullable;

/** How a plan reaches one member of its communicator, worked out once. */
final class Route {
  final int member;

  /** The channel that the member receives on. */
  final long channel;

  private final int jobRank;
  private @Nullable Peer peer;

  Route(Group group, int member) {
    this.member = member;
    this.channel = group.collectiveChannel(member);
    this.jobRank = group.jobRank(member);
  }

  /** Plans are compiled outside the engine, so the link is only opened here. */
  Peer peer(Engine engine) {
    Peer known = peer;
    if (known == null) {
      known = engine.peer(jobRank);
      peer = known;
    }
    return known;
  }
}
