package dev.tutti.bench;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The memory that an experiment's buffers must fit in.
 *
 * @param hostBytes the memory that all ranks share
 * @param sharedHeapBytes the most that one rank's library buffers may take
 */
record Room(long hostBytes, long sharedHeapBytes) {
  /** The rest is for the size before, which may not be freed yet, and for the library's own use. */
  private static final double USABLE_SHARE = 0.5;

  /** What every JVM allows. */
  private static final long LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private static final double MEBIBYTE = 1 << 20;

  /** Throws if the largest size does not fit. */
  void check(Experiment experiment) {
    Load largest = experiment.loads().stream().max(Comparator.comparing(Load::bytes)).orElseThrow();
    Optional<String> shortage = shortage(experiment, largest);
    if (shortage.isPresent()) {
      throw new IllegalArgumentException(
          "size " + Sizes.text(largest.bytes()) + " does not fit: " + shortage.get());
    }
  }

  /** Leaves out the sizes that do not fit, unless none does. */
  Experiment trim(Experiment experiment) {
    List<Long> all = experiment.sizes().list();
    List<Long> fitting =
        all.stream().filter(size -> shortage(experiment, experiment.load(size)).isEmpty()).toList();
    boolean unchanged = fitting.isEmpty() || fitting.equals(all);
    return unchanged ? experiment : experiment.withSizes(new Sizes.Listed(fitting));
  }

  private Optional<String> shortage(Experiment experiment, Load load) {
    Benchmark benchmark = experiment.benchmark();
    int ranks = experiment.ranks();
    int width = experiment.type().bytes();
    if ((double) load.count() * width * (benchmark.hasBlocks() ? ranks : 1) > (double) hostBytes) {
      return Optional.of("one buffer alone would exceed this host's " + text((double) hostBytes));
    }
    double total = 0;
    long most = 0;
    long longest = 0;
    for (int rank = 0; rank < ranks; rank++) {
      Layout layout = Layout.of(benchmark, load, rank, ranks);
      long bytes = (layout.inputs() + layout.outputs()) * width;
      total += (double) bytes;
      most = Math.max(most, bytes);
      longest = Math.max(longest, Math.max(layout.inputs(), layout.outputs()));
    }
    if (experiment.buffers() == BufferKind.ARRAYS && longest > LONGEST_ARRAY) {
      return Optional.of(
          "a buffer has %d elements, and an array at most %d; use --buffers library"
              .formatted(longest, LONGEST_ARRAY));
    } else if (total > USABLE_SHARE * (double) hostBytes) {
      return Optional.of(
          "the buffers of %d ranks take %s, and may have half of this host's %s"
              .formatted(ranks, text(total), text((double) hostBytes)));
    } else if (experiment.buffers() == BufferKind.LIBRARY && most > sharedHeapBytes) {
      return Optional.of(
          "a rank's buffers take %s, and the shared heap has %s; raise TUTTI_SHARED_HEAP"
              .formatted(text((double) most), text((double) sharedHeapBytes)));
    }
    return Optional.empty();
  }

  private static String text(double bytes) {
    return String.format(Locale.ROOT, "%,.0f MiB", Math.ceil(bytes / MEBIBYTE));
  }
}
