package dev.tutti.cli.launch;

import java.util.List;

/** A way to give the ranks of one host their CPUs. */
enum Binding {
  DIVIDE,
  NONE,
  CORE,
  CORE_OVERSUBSCRIBED;

  /** The CPUs of each of so many ranks. */
  List<List<Integer>> apply(Cores cores, int ranks) {
    if (this == CORE && ranks > cores.cpuCount()) {
      throw new BadInputException(
          "--bind-to core cannot give each of %d ranks one of %d CPUs: add --oversubscribe"
              .formatted(ranks, cores.cpuCount()));
    }
    return switch (this) {
      case DIVIDE -> cores.divideAmong(ranks);
      case NONE -> cores.allFor(ranks);
      case CORE, CORE_OVERSUBSCRIBED -> cores.oneEach(ranks);
    };
  }
}
