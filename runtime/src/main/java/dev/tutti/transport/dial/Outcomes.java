package dev.tutti.transport.dial;

import dev.tutti.os.TcpSocket;
import dev.tutti.transport.dial.Switchboard.Connected;
import dev.tutti.transport.dial.Switchboard.Outcome;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The outcomes that wait to be taken. A rank looks here in its hottest loop. */
final class Outcomes {
  private final Queue<Outcome> queue = new ArrayDeque<>();
  private volatile boolean any;

  synchronized void add(Outcome outcome) {
    queue.add(outcome);
    any = true;
  }

  @Nullable Outcome next() {
    return any ? take() : null;
  }

  void discard() {
    for (Outcome outcome = next(); outcome != null; outcome = next()) {
      if (outcome instanceof Connected connected) {
        new TcpSocket(connected.descriptor()).close();
      }
    }
  }

  private synchronized @Nullable Outcome take() {
    Outcome outcome = queue.poll();
    any = !queue.isEmpty();
    return outcome;
  }
}
