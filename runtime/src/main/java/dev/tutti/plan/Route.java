package dev.tutti.plan;

import dev.tutti.engine.Engine;
import dev.tutti.engine.Group;
import dev.tutti.engine.Peer;
import org.jspecify.annotations.Nullable;

/** How one message of a plan reaches a member of the communicator, or comes from it. */
final class Route {
  final int member;

  /** The channel that the member receives on. */
  final long channel;

  /** The length of the message that is expected, or for a partial sum its greatest length. */
  final long bytes;

  /** Whether the message is an exact partial sum. */
  boolean partial;

  /** Whether a later reduction reads more of the message. */
  boolean readAgain;

  private final int jobRank;
  private @Nullable Peer peer;

  Route(Group group, int member, long bytes) {
    this.bytes = bytes;
    this.member = member;
    this.channel = group.collectiveChannel(member);
    this.jobRank = group.jobRank(member);
  }

  boolean fits(long messageBytes) {
    return messageBytes == bytes || (partial && messageBytes < bytes);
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
