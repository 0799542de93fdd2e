package dev.tutti.plan;

import dev.tutti.engine.Engine;
import dev.tutti.engine.Peer;
import dev.tutti.engine.Send;
import dev.tutti.memory.Span;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The unfinished sends of one {@link Run}, oldest first, followed by spare ones. */
final class Outbox {
  private final Engine engine;
  private Send[] sends = {};
  private int unfinished;

  Outbox(Engine engine) {
    this.engine = engine;
  }

  /** A send of part of a span, for the caller to start. */
  Send add(Span from, long offset, long bytes) {
    if (unfinished == sends.length) {
      sends = Arrays.copyOf(sends, 2 * unfinished + 1);
      for (int i = unfinished; i < sends.length; i++) {
        sends[i] = new Send(engine);
      }
    }
    sends[unfinished].data().bindPart(from, offset, bytes);
    return sends[unfinished++];
  }

  int unfinished() {
    return unfinished;
  }

  /** Advances each send, and returns how many are still unfinished. */
  int advance() {
    int kept = 0;
    for (int i = 0; i < unfinished; i++) {
      Send send = sends[i];
      if (!send.advance() && kept++ != i) {
        sends[i] = sends[kept - 1];
        sends[kept - 1] = send;
      }
    }
    unfinished = kept;
    return kept;
  }

  @Nullable Peer awaitedPeer() {
    return unfinished == 0 ? null : sends[0].awaitedPeer();
  }
}
