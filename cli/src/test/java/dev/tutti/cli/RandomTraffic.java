package dev.tutti.cli;

import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Slice;
import dev.tutti.Status;
import dev.tutti.Tutti;
import dev.tutti.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Bursts of messages of random lengths between all pairs of ranks, with every word checked. Bursts
 * overrun the rings, and dawdling makes peers fall asleep. Arguments: a seed and a number of
 * rounds.
 */
final class RandomTraffic {
  private static final int MAX_BURST = 600;
  private static final int MAX_WORDS = 300_000;

  private final Communicator world;
  private final long seed;
  private final SplittableRandom whim;
  private final MemorySegment[] inboxes = {
    Tutti.allocate(8L * MAX_WORDS), MemorySegment.ofArray(new long[MAX_WORDS])
  };
  private long messages;

  private RandomTraffic(Communicator world, long seed) {
    this.world = world;
    this.seed = seed;
    this.whim = new SplittableRandom(seed + world.rank());
  }

  public static void main(String[] arguments) throws InterruptedException {
    try (Communicator world = Tutti.join()) {
      RandomTraffic traffic = new RandomTraffic(world, Long.parseLong(arguments[0]));
      for (int round = 0; round < Integer.parseInt(arguments[1]); round++) {
        traffic.round(round);
      }
      long[] total = {traffic.messages};
      world.allReduce(total, Op.SUM);
      if (world.rank() == 0) {
        System.out.println(total[0]);
      }
    }
  }

  private void round(int round) throws InterruptedException {
    List<Request> requests = new ArrayList<>();
    int[][] expected = new int[world.size()][];
    int due = 0;
    for (int peer = 0; peer < world.size(); peer++) {
      int[] lengths = lengths(round, world.rank(), peer);
      for (int i = 0; i < lengths.length; i++) {
        requests.add(startSend(lengths[i], key(round, world.rank(), i), peer, round));
      }
      expected[peer] = lengths(round, peer, world.rank());
      due += expected[peer].length;
    }
    long[] sum = {round};
    requests.add(world.nonblocking().allReduce(sum, Op.SUM));
    if (whim.nextInt(4) == 0) {
      Thread.sleep(whim.nextInt(15));
    }
    int[] received = new int[world.size()];
    for (; due > 0; due--) {
      int peer = whim.nextInt(world.size());
      boolean named = received[peer] < expected[peer].length;
      MemorySegment inbox = inboxes[whim.nextInt(2)];
      Status status = world.receive(inbox, named ? peer : Communicator.ANY_SOURCE, round);
      int index = received[status.source()]++;
      check(status.bytes(), 8L * expected[status.source()][index]);
      for (long word = 0; word < status.bytes() / 8; word++) {
        check(
            inbox.getAtIndex(ValueLayout.JAVA_LONG, word),
            key(round, status.source(), index) + word);
      }
      messages++;
    }
    Request.awaitAll(requests);
    check(sum[0], (long) round * world.size());
  }

  private Request startSend(int words, long key, int to, int tag) {
    MemorySegment data =
        words > 500 && whim.nextBoolean()
            ? Tutti.allocate(8L * words)
            : MemorySegment.ofArray(new long[words]);
    for (int word = 0; word < words; word++) {
      data.setAtIndex(ValueLayout.JAVA_LONG, word, key + word);
    }
    Slice message = Slice.of(data, Type.LONG);
    return whim.nextInt(20) == 0
        ? world.nonblocking().sendSynchronous(message, to, tag)
        : world.nonblocking().send(message, to, tag);
  }

  /** In words. Both ends work them out alike. */
  private int[] lengths(int round, int from, int to) {
    SplittableRandom random = new SplittableRandom(key(round, from, -1 - to));
    int[] lengths = new int[random.nextInt(MAX_BURST)];
    for (int i = 0; i < lengths.length; i++) {
      int kind = random.nextInt(1000);
      lengths[i] =
          random.nextInt(kind < 500 ? 6 : kind < 970 ? 560 : kind < 999 ? 20_000 : MAX_WORDS);
    }
    return lengths;
  }

  private long key(int round, int from, int index) {
    return ((seed * 1009 + round) * 1009 + from) * 1_000_000_007 + index * 1_000_003L;
  }

  private void check(long got, long expected) {
    if (got != expected) {
      throw new AssertionError("rank " + world.rank() + " got " + got + ", not " + expected);
    }
  }
}
