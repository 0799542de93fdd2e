package dev.tutti.engine;

import dev.tutti.transport.Transport;
import org.jspecify.annotations.Nullable;

/**
 * The one way to wait: spin, then yield, then sleep. Whoever waits also keeps the rest of the
 * engine moving, and looks out for failures.
 *
 * <pre>{@code for (int idle = 0; !ready(); ) idle = waiter.pause(idle, operation);}</pre>
 */
final class Waiter {
  /** Some tens of microseconds: longer than the peer takes for one slice of a collective. */
  private static final int SPINS = 2048;

  /** A spinning thread looks at its own operation alone, and at all others once in so many. */
  private static final int SPINS_PER_SWEEP = 128;

  /** About a millisecond, if no other thread wants the core. */
  private static final int YIELDS = 2000;

  /**
   * For ranks that share cores and wait for a network. A thread that yields gets its core back only
   * after the others' turns, where one that sleeps is woken at once. So beside other unfinished
   * operations, which mean a long wait, such a rank does not yield at all.
   */
  private static final int CROWDED_NETWORK_YIELDS = 32;

  /** About a second: time for a rank that left because of an exception to report it first. */
  private static final int SLEEPS_BEFORE_GIVING_UP = 20;

  private final Engine engine;
  private final Transport transport;
  private final Ownership ownership;
  private final int spins;
  private final boolean crowdedNetwork;
  private long lastActivity;

  /** If {@code crowded}, ranks outnumber cores, and spinning would only keep the peer waiting. */
  Waiter(Engine engine, Transport transport, Ownership ownership, boolean crowded) {
    this.engine = engine;
    this.transport = transport;
    this.ownership = ownership;
    this.spins = crowded ? 0 : SPINS;
    this.crowdedNetwork = crowded && transport.hasNetwork();
  }

  int firstSpins() {
    return Math.min(spins, SPINS_PER_SWEEP);
  }

  /** Waits a little, and returns the new count of pauses in which nothing moved. */
  int pause(int idle, @Nullable Operation awaited) {
    if (idle < spins && (idle + 1) % SPINS_PER_SWEEP != 0 && !engine.hasActiveOperations()) {
      Thread.onSpinWait();
      return idle + 1;
    }
    return sweepOrRest(idle, awaited);
  }

  private int sweepOrRest(int idle, @Nullable Operation awaited) {
    if (idle == 0 && spins == 0) {
      lastActivity = transport.activity();
    } else if (sweep() && !ownership.isContended()) {
      return 0;
    }
    if (idle < spins && !ownership.isContended()) {
      return idle + 1;
    }
    engine.checkFailure();
    int sleeps = idle - spins - yields();
    if (sleeps < 0) {
      ownership.release();
      Thread.yield();
      engine.reenter();
      return idle + 1;
    }
    return sleep(sleeps, awaited) ? Math.min(idle, Integer.MAX_VALUE - 1) + 1 : 0;
  }

  private int yields() {
    if (!crowdedNetwork) {
      return YIELDS;
    }
    return engine.hasActiveOperations() ? 0 : CROWDED_NETWORK_YIELDS;
  }

  /** Returns false if there was something to do after all. */
  private boolean sleep(int sleeps, @Nullable Operation awaited) {
    Peer peer = awaited == null ? null : awaited.awaitedPeer();
    String absence =
        sleeps >= SLEEPS_BEFORE_GIVING_UP && peer != null ? peer.link().absence() : null;
    int ticket = transport.prepareToSleep();
    if ((awaited != null && awaited.advance()) || sweep()) {
      return false;
    }
    if (absence != null && peer != null) {
      throw engine.fail(
          "rank %d %s, but rank %d waits for it".formatted(peer.rank(), absence, engine.rank()));
    }
    ownership.release();
    transport.sleep(ticket, sleeps);
    engine.reenter();
    return true;
  }

  /** Drives everything once. Returns whether anything has moved since the last time. */
  private boolean sweep() {
    boolean completed = engine.progress();
    long activity = transport.activity();
    boolean moved = activity != lastActivity;
    lastActivity = activity;
    return completed || moved;
  }
}
