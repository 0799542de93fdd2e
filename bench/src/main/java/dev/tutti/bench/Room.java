package dev.tutti.bench;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The memory that an experiment's buffers must fit in.
 *
 * @param hostBytes the memory that all ranks share
 */
record Room(long hostBytes) {
  /** The rest is for the size before, which may not be freed yet, and for the library's own use. */
  private static final double USABLE_SHARE = 0.5;

  /** What every JVM allows. */
  private static final long LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  /** The library buffers of a rank besides its operands: tallies and replies, rounded up. */
  private static final long OWN_BYTES = 1 << 20;

  private static final double MEBIBYTE = 1 << 20;

  /** This machine's memory, or its container's. */
  static Room ofThisHost() {
    return new Room(
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize());
  }

  /** Throws if library buffers would spill into private memory, and so measure something else. */
  static void checkSharedHeap(Experiment experiment, long heapBytes) {
    Load largest = largest(experiment);
    long most =
        layouts(experiment, largest).stream().mapToLong(Layout::elements).max().orElseThrow()
            * experiment.type().bytes();
    if (experiment.buffers() == BufferKind.LIBRARY && most + OWN_BYTES > heapBytes) {
      throw new IllegalArgumentException(
          "size %s does not fit: a rank needs %s, and its shared heap has %s; raise --shared-heap"
              .formatted(
                  SizeSeries.text(largest.bytes()),
                  text((double) (most + OWN_BYTES)),
                  text((double) heapBytes)));
    }
  }

  /** Throws if the largest size does not fit. */
  void check(Experiment experiment) {
    Load largest = largest(experiment);
    Optional<String> shortage = shortage(experiment, largest);
    if (shortage.isPresent()) {
      throw new IllegalArgumentException(
          "size " + SizeSeries.text(largest.bytes()) + " does not fit: " + shortage.get());
    }
  }

  /** Leaves out the sizes that do not fit, unless none does. */
  Experiment trim(Experiment experiment) {
    List<Long> all = experiment.sizes().list();
    List<Long> fitting =
        all.stream().filter(size -> shortage(experiment, experiment.load(size)).isEmpty()).toList();
    boolean unchanged = fitting.isEmpty() || fitting.equals(all);
    return unchanged ? experiment : experiment.withSizes(new SizeSeries.Listed(fitting));
  }

  private Optional<String> shortage(Experiment experiment, Load load) {
    Benchmark benchmark = experiment.benchmark();
    int ranks = experiment.ranks();
    int width = experiment.type().bytes();
    if ((double) load.count() * width * (benchmark.hasBlocks() ? ranks : 1) > (double) hostBytes) {
      return Optional.of("one buffer alone would exceed this host's " + text((double) hostBytes));
    }
    double total = 0;
    long longest = 0;
    for (Layout layout : layouts(experiment, load)) {
      total += (double) layout.elements() * width;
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
    }
    return Optional.empty();
  }

  private static Load largest(Experiment experiment) {
    return experiment.loads().stream().max(Comparator.comparing(Load::bytes)).orElseThrow();
  }

  private static List<Layout> layouts(Experiment experiment, Load load) {
    return IntStream.range(0, experiment.ranks())
        .mapToObj(rank -> Layout.of(experiment.benchmark(), load, rank, experiment.ranks()))
        .toList();
  }

  private static String text(double bytes) {
    return String.format(Locale.ROOT, "%,.0f MiB", Math.ceil(bytes / MEBIBYTE));
  }
}
