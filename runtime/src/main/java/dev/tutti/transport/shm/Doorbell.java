package dev.tutti.transport.shm;

import dev.tutti.memory.Raw;
import dev.tutti.os.Futex;

/**
 * The word that a rank sleeps on. It is odd while the rank asks to be woken, and never repeats.
 *
 * <p>A peer looks at it after its own store with no fence between, which would stall every message.
 * So a ring can be missed in the instant when the rank falls asleep, and the rank's first sleep is
 * short enough to make up for it.
 */
final class Doorbell {
  private Doorbell() {}

  /** Asks to be woken, and returns the value to sleep on. */
  static int arm(long doorbell) {
    int seen = Raw.acquireInt(doorbell);
    Raw.compareAndSetInt(doorbell, seen, seen | 1);
    return seen | 1;
  }

  static void ring(long doorbell) {
    int seen = Raw.acquireInt(doorbell);
    if ((seen & 1) != 0 && Raw.compareAndSetInt(doorbell, seen, seen + 1)) {
      Futex.wakeAll(doorbell);
    }
  }
}
