package dev.tutti.arithmetic;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The memory in which a thread shows operands to a user's operation. The garbage collector frees
 * it, so a segment that the user keeps goes stale but never dangles.
 */
final class Copies {
  /** Views of the two copies, of exactly the operands' size. */
  record Pair(MemorySegment left, MemorySegment right) {}

  /** A collective cuts its vector into pieces of only a few sizes. */
  private static final int KEPT_PAIRS = 16;

  private static final long ALIGNMENT_BYTES = 64;
  private static final ThreadLocal<Copies> OF_THREAD = new ThreadLocal<>();

  private final MemorySegment left;
  private final MemorySegment right;
  private final @Nullable Pair[] pairs = new Pair[KEPT_PAIRS];
  private int oldest;
  private boolean borrowed;

  private Copies(long bytes) {
    Arena arena = Arena.ofAuto();
    left = arena.allocate(bytes, ALIGNMENT_BYTES);
    right = arena.allocate(bytes, ALIGNMENT_BYTES);
  }

  /** This thread's copies, or new ones if those are too small or an outer call is using them. */
  static Copies borrow(long bytes) {
    Copies copies = OF_THREAD.get();
    if (copies == null || copies.borrowed || copies.left.byteSize() < bytes) {
      copies = new Copies(bytes);
      OF_THREAD.set(copies);
    }
    copies.borrowed = true;
    return copies;
  }

  void giveBack() {
    borrowed = false;
  }

  Pair pair(long bytes) {
    for (Pair pair : pairs) {
      if (pair != null && pair.left().byteSize() == bytes) {
        return pair;
      }
    }
    Pair pair = new Pair(left.asSlice(0, bytes), right.asSlice(0, bytes));
    pairs[oldest] = pair;
    oldest = (oldest + 1) % KEPT_PAIRS;
    return pair;
  }
}
