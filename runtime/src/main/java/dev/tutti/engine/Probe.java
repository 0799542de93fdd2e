package dev.tutti.engine;

import dev.tutti.Status;
import dev.tutti.transport.Frame;
import org.jspecify.annotations.Nullable;

/** Looks for a message without receiving it. */
public final class Probe extends Operation {
  private final Group group;
  private final long channel;
  private @Nullable Peer source;
  private int tag;
  private @Nullable Status status;

  public Probe(Engine engine, Group group) {
    super(engine);
    this.group = group;
    this.channel = group.messageChannel(group.rank());
  }

  /** The oldest message that fits. With none, it waits or returns null. A null source is any. */
  public @Nullable Status look(@Nullable Peer from, int withTag, boolean wait) {
    source = from;
    tag = withTag;
    status = null;
    engine.progress();
    for (int idle = 0; !advance() && wait; ) {
      idle = engine.pause(idle, this);
    }
    if (status == null) {
      engine.checkFailure();
    }
    return status;
  }

  @Override
  protected boolean advance() {
    engine.pollAll();
    Peer from = source != null ? source : engine.matcher().oldestSender(channel, tag);
    long frame = from == null ? 0 : from.findUnexpected(channel, tag);
    if (from != null && frame != 0) {
      status = new Status(group.rankOf(from.rank()), Frame.tag(frame), Frame.bytes(frame));
    }
    return isDone();
  }

  @Override
  protected boolean isDone() {
    return status != null;
  }

  @Override
  protected boolean isAccessible() {
    return true;
  }

  @Override
  protected @Nullable Peer awaitedPeer() {
    return source;
  }
}
