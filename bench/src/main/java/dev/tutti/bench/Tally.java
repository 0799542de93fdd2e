package dev.tutti.bench;

import dev.tutti.Communicator;
import dev.tutti.Type;
import java.util.Arrays;

/**
 * Shares one number of each rank among all. It uses the benchmark's own kind of buffer and no
 * reduction, so that it teaches the JIT as few paths as it can which the timed call never takes.
 */
final class Tally {
  private final Communicator world;
  private final Storage own;
  private final Storage all;

  Tally(Communicator world, BufferKind kind) {
    this.world = world;
    this.own = Storage.allocate(kind, Type.LONG, 1);
    this.all = Storage.allocate(kind, Type.LONG, world.size());
  }

  /** Every rank's number, by rank. Collective. */
  long[] all(long number) {
    own.set(0, number);
    world.allGather(own.buffer(), all.buffer());
    long[] numbers = new long[world.size()];
    Arrays.setAll(numbers, all::get);
    return numbers;
  }

  /** The largest number of any rank. Collective. */
  long max(long number) {
    return Arrays.stream(all(number)).max().orElseThrow();
  }
}
