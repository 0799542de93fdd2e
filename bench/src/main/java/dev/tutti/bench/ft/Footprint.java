package dev.tutti.bench.ft;

import static dev.tutti.bench.Census.text;

import dev.tutti.bench.Census;
import dev.tutti.bench.Census.Member;
import dev.tutti.bench.Census.Pool;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The memory that a {@link Solver} takes on each rank, held against what the ranks have. */
record Footprint(Problem problem, Census census) {
  /** An allowance for a JVM's own code, classes and stacks, and for the library's rings. */
  private static final long JVM_BYTES = 128 << 20;

  /** A generational collector may leave old objects only two thirds of the heap. */
  private static final int HEAP_HEADROOM = 2;

  private static final int MEBIBYTE = 1 << 20;

  /** What does not fit, if anything. The hosts come first, since no flag can mend those. */
  Optional<String> shortage() {
    return census.pools().stream()
        .flatMap(pool -> shortageOf(pool).stream())
        .findFirst()
        .or(() -> everyRank().stream().flatMap(rank -> shortageOf(rank).stream()).findFirst());
  }

  private Optional<String> shortageOf(Pool pool) {
    long needed = totalBytes(pool.ranks());
    if (needed <= pool.bytes()) {
      return Optional.empty();
    }
    String part =
        pool.ranks().size() == census.members().size()
            ? ""
            : ", %s of it for %s on %s"
                .formatted(text((double) needed), Census.ranks(pool.ranks().size()), pool.owner());
    return Optional.of(
        "class %s needs %s of memory%s, but %s has %s; use more hosts, or a smaller class"
            .formatted(
                problem,
                text((double) totalBytes(everyRank())),
                part,
                pool.owner(),
                text((double) pool.bytes())));
  }

  private Optional<String> shortageOf(int rank) {
    Member member = census.members().get(rank);
    long shared = sharedBytes(rank);
    if (shared > member.sharedHeapBytes()) {
      // The advice is for all ranks, and slabs may be uneven.
      long most = everyRank().stream().mapToLong(this::sharedBytes).max().orElseThrow();
      return Optional.of(
          lack(rank, "shared heap", shared, member.sharedHeapBytes())
              + "; use --shared-heap %sM".formatted(Math.ceilDiv(most, MEBIBYTE)));
    }
    long heap = HEAP_HEADROOM * sheetBytes();
    return heap > member.javaHeapBytes()
        ? Optional.of(lack(rank, "Java heap", heap, member.javaHeapBytes()) + "; raise -Xmx")
        : Optional.empty();
  }

  private String lack(int rank, String what, long needed, long limit) {
    return "class %s needs %s of %s on rank %s (host %s), which has %s"
        .formatted(
            problem,
            text((double) needed),
            what,
            rank,
            census.members().get(rank).host(),
            text((double) limit));
  }

  /** The two slabs, the spectrum, the sheets and the JVM of each of some ranks. */
  private long totalBytes(Collection<Integer> ranks) {
    return ranks.stream()
        .mapToLong(rank -> sharedBytes(rank) + slabs(rank).ySlabBytes() + sheetBytes() + JVM_BYTES)
        .sum();
  }

  private long sharedBytes(int rank) {
    return slabs(rank).zSlabBytes() + slabs(rank).ySlabBytes();
  }

  private long sheetBytes() {
    return Sheet.heapBytes(problem.nx, problem.ny) + Sheet.heapBytes(problem.nx, problem.nz);
  }

  private Slabs slabs(int rank) {
    return new Slabs(problem, rank, census.members().size());
  }

  private List<Integer> everyRank() {
    return IntStream.range(0, census.members().size()).boxed().toList();
  }
}
