package dev.tutti.arithmetic;

import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The warm-up of one vector kernel. Until the JIT has compiled it, Vector API code runs about a
 * hundred times slower than scalar code. So calls go to the scalar twin, and once they have done
 * enough work, fast enough, for it to pay, a thread of its own runs the vector kernel on a sample
 * until it is fast. Both give the same bits, so the moment of the change does not matter.
 */
public final class Rehearsal {
  /** What the twin sums exactly in about 10 ms. Programs that do less never load the Vector API. */
  private static final long DUE_BYTES = 32 << 20;

  /**
   * At this rate the twin takes 2% of a rank's time on ordinary data. Below it, as on a slow
   * network, the second of processor time that a rehearsal costs would never come back.
   */
  private static final double MIN_BYTES_A_NANOSECOND = 0.05;

  /** Long enough for a kernel's main loop, and short enough to return often. */
  static final int SAMPLE_BYTES = 2 << 10;

  /** Between a compiled kernel, which is rarely slower than the twin, and one that is not. */
  private static final int MAX_SLOWDOWN = 3;

  private static final int FAST_RUNS_NEEDED = 50;

  /** Ten times what the JIT waits for before it compiles a method. */
  private static final int MAX_RUNS = 50_000;

  private static final AtomicBoolean WARNED = new AtomicBoolean();
  private static volatile boolean skipped;

  private final long dueBytes;
  private final AtomicBoolean begun = new AtomicBoolean();
  private volatile boolean over;

  /** Threads race on this count, which only delays the rehearsal. */
  private long bytes;

  private long countedSince = System.nanoTime();

  Rehearsal() {
    this(DUE_BYTES);
  }

  /** For a kernel whose twin is so fast that a rehearsal pays only after so many bytes. */
  Rehearsal(long dueBytes) {
    this.dueBytes = dueBytes;
  }

  /** Sends all long vectors to the vector kernels at once, for tests and benchmarks of those. */
  public static void skipAll() {
    skipped = true;
  }

  boolean isOver() {
    return over || skipped;
  }

  /** Counts work that the twin does. Returns true once, and the caller must then {@link #begin}. */
  boolean isDue(long moreBytes) {
    bytes += moreBytes;
    if (bytes < dueBytes || begun.get()) {
      return false;
    }
    long now = System.nanoTime();
    boolean busy = bytes >= (now - countedSince) * MIN_BYTES_A_NANOSECOND;
    bytes = 0;
    countedSince = now;
    return busy && begun.compareAndSet(false, true);
  }

  /** Takes the two kernels' runs on a sample that nothing else touches. */
  void begin(Runnable twin, Runnable vector) {
    Thread.ofPlatform().daemon().name("tutti-rehearsal").start(() -> rehearse(twin, vector));
  }

  private void rehearse(Runnable twin, Runnable vector) {
    int fastRuns = 0;
    for (int run = 0; run < MAX_RUNS && fastRuns < FAST_RUNS_NEEDED; run++) {
      fastRuns = nanos(vector) <= MAX_SLOWDOWN * nanos(twin) ? fastRuns + 1 : 0;
      if (fastRuns == 0) {
        // The compiler and the rank may need this core.
        Thread.yield();
      }
    }
    over = fastRuns == FAST_RUNS_NEEDED;
    if (!over && !WARNED.getAndSet(true)) {
      ScalarProvider.withWarning("the JIT did not compile the vector code; is its C2 turned off?");
    }
  }

  private static long nanos(Runnable kernel) {
    long start = System.nanoTime();
    try {
      kernel.run();
    } finally {
      // A run holds its sample, which must not be freed under it.
      Reference.reachabilityFence(kernel);
    }
    return System.nanoTime() - start;
  }
}
