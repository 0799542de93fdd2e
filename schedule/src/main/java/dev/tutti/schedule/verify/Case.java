package dev.tutti.schedule.verify;

import dev.tutti.schedule.Blocks;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One call of a collective, as each of its ranks sees it.
 *
 * @param description what sets it apart from other cases with as many ranks
 */
record Case(String description, List<Call> calls) {
  /** Up to here every root is tried, and blocks are as long as vectors are. */
  static final int EXHAUSTIVE_RANKS = 9;

  /** An algorithm may cut a host's share of a vector into a part for each seat, or this many. */
  private static final int PARTS_A_HOST = 8;

  /** The lengths of uneven blocks, as a function of a block's number. */
  private enum Lengths {
    EMPTY,
    EQUAL,
    UNEVEN,
    SPARSE;

    long of(int block) {
      return switch (this) {
        case EMPTY -> 0;
        case EQUAL -> 2;
        case UNEVEN -> (3 * block + 2) % 5;
        case SPARSE -> block % 4 == 1 ? 3 : 0;
      };
    }
  }

  /** Where uneven blocks lie. */
  private enum Spacing {
    PACKED,
    GAPPED,
    PERMUTED
  }

  /** The cases on which a collective's algorithms are proved for a placement of ranks. */
  static List<Case> all(Collective collective, Layout layout) {
    int size = layout.size();
    List<Case> cases = new ArrayList<>();
    for (int root : roots(collective, size)) {
      switch (collective) {
        case BARRIER -> cases.add(even(collective, layout, root, 0));
        case REDUCE_SCATTERV, GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV -> {
          cases.add(uneven(collective, layout, root, Lengths.EMPTY, Spacing.PACKED));
          cases.add(uneven(collective, layout, root, Lengths.EQUAL, Spacing.PERMUTED));
          cases.add(uneven(collective, layout, root, Lengths.SPARSE, Spacing.GAPPED));
          for (Spacing spacing : Spacing.values()) {
            cases.add(uneven(collective, layout, root, Lengths.UNEVEN, spacing));
          }
        }
        default -> {
          for (long count : counts(collective, layout)) {
            cases.add(even(collective, layout, root, count));
          }
        }
      }
    }
    if (collective == Collective.REDUCE_SCATTER) {
      cases.add(strided(layout, 2, 5));
    }
    return cases;
  }

  static Case even(Collective collective, Layout layout, int root, long count) {
    Blocks blocks = Blocks.packed(count);
    return of(
        rootPrefix(collective, root) + "count " + count,
        layout.size(),
        rank -> new Call(collective, rank, layout, root, blocks, blocks));
  }

  /** One slice of a longer reduce-scatter. */
  private static Case strided(Layout layout, long count, long stride) {
    Blocks slices = new Blocks.Even(count, stride);
    return of(
        "count " + count + " at stride " + stride,
        layout.size(),
        rank -> new Call(Collective.REDUCE_SCATTER, rank, layout, 0, slices, slices));
  }

  private static Case uneven(
      Collective collective, Layout layout, int root, Lengths lengths, Spacing spacing) {
    int size = layout.size();
    Blocks all = lay(size, lengths::of, spacing);
    // Away from the root of a gather or a scatter, a rank knows only its own length.
    Blocks unknown = lay(size, Lengths.EMPTY::of, Spacing.PACKED);
    IntFunction<Call> callOf =
        rank -> {
          Blocks own = Blocks.packed(lengths.of(rank));
          Blocks known = collective.rooted() && rank != root ? unknown : all;
          return switch (collective) {
            case GATHERV, ALLGATHERV -> new Call(collective, rank, layout, root, own, known);
            case SCATTERV, REDUCE_SCATTERV -> new Call(collective, rank, layout, root, known, own);
            default -> {
              // Lopsided, so that what two ranks send each other differs in length.
              Blocks sent = lay(size, to -> lengths.of(2 * rank + to), spacing);
              Blocks received = lay(size, from -> lengths.of(2 * from + rank), spacing);
              yield new Call(collective, rank, layout, root, sent, received);
            }
          };
        };
    String blocks = (lengths + " " + spacing).toLowerCase(Locale.ROOT) + " blocks";
    return of(rootPrefix(collective, root) + blocks, size, callOf);
  }

  private static Blocks lay(int size, IntToLongFunction length, Spacing spacing) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    if (spacing == Spacing.PERMUTED) {
      // Odd blocks upwards, then even ones downwards.
      order.sort(Comparator.comparingInt(block -> block % 2 == 1 ? block : 2 * size - block));
    }
    Long[] counts = new Long[size];
    Long[] offsets = new Long[size];
    long next = 0;
    for (int block : order) {
      next += spacing == Spacing.GAPPED ? (block + 1) % 3 : 0;
      counts[block] = length.applyAsLong(block);
      offsets[block] = next;
      next += counts[block];
    }
    return new Blocks.Uneven(List.of(counts), List.of(offsets));
  }

  private static int[] roots(Collective collective, int size) {
    if (!collective.rooted()) {
      return new int[] {0};
    }
    return size <= EXHAUSTIVE_RANKS
        ? IntStream.range(0, size).toArray()
        : new int[] {0, size / 3, size - 1};
  }

  /** A vector may be cut into P parts: none, some or all of them empty, and equal or not. */
  private static long[] counts(Collective collective, Layout layout) {
    int size = layout.size();
    boolean isVector =
        switch (collective) {
          case BROADCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> true;
          default -> false;
        };
    if (layout.hosts() > 1) {
      long noPartEmpty = (long) layout.hosts() * Math.max(layout.mostRanks(), PARTS_A_HOST) + 1;
      return isVector ? new long[] {0, 1, size + 1, noPartEmpty} : new long[] {0, 1, 3};
    }
    return isVector || size <= EXHAUSTIVE_RANKS
        ? LongStream.of(0, 1, size - 1, size, size + Math.max(1, size / 2)).distinct().toArray()
        : new long[] {0, 1, 3};
  }

  private static String rootPrefix(Collective collective, int root) {
    return collective.rooted() ? "root " + root + ", " : "";
  }

  private static Case of(String description, int size, IntFunction<Call> callOf) {
    return new Case(description, IntStream.range(0, size).mapToObj(callOf).toList());
  }
}
