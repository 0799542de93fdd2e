package dev.tutti.engine;

import dev.tutti.Status;
import dev.tutti.transport.Frame;
import org.jspecify.annotations.Nullable;

/** Looks for a message without receiving it. */
public final class Probe extends Operation {
  private final Group group;
  private final @Nullable Peer source;
  private final long channel;
  private final int tag;
  private @Nullable Status status;

  /** A null source is any. */
  public Probe(Engine engine, Group group, @Nullable Peer source, long channel, int tag) {
    super(engine);
    this.group = group;
    this.source = source;
    this.channel = channel;
    this.tag = tag;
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

  @Override
  public @Nullable Status status() {
    return status;
  }
}
