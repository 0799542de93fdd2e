package dev.tutti.cli.launch;

import dev.tutti.os.Host;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The physical cores that a job may use, and the ways to place ranks on them. Each way gives the
 * CPUs of each rank, by rank.
 *
 * @param cores the allowed CPUs (hardware threads) of each core
 */
record Cores(List<List<Integer>> cores) {
  /** The cores that this process may run on. */
  static Cores allowed() throws IOException {
    return read(Host.allowedCpus(), Path.of("/sys/devices/system/cpu"));
  }

  /** Some sandboxes hide the topology, and there each CPU counts as a core. */
  static Cores read(BigInteger allowedCpus, Path cpuFolder) throws IOException {
    Map<String, List<Integer>> bySiblings = new LinkedHashMap<>();
    for (int cpu = 0; cpu < allowedCpus.bitLength(); cpu++) {
      if (allowedCpus.testBit(cpu)) {
        Path file = cpuFolder.resolve("cpu" + cpu, "topology", "thread_siblings_list");
        String siblings = Files.exists(file) ? Files.readString(file) : "cpu" + cpu;
        bySiblings.computeIfAbsent(siblings, _ -> new ArrayList<>()).add(cpu);
      }
    }
    return new Cores(List.copyOf(bySiblings.values()));
  }

  int count() {
    return cores.size();
  }

  int cpuCount() {
    return cpus(cores).size();
  }

  /** Shares of whole cores if there are enough, else one CPU each, else no binding at all. */
  List<List<Integer>> divideAmong(int ranks) {
    if (ranks > count()) {
      return ranks > cpuCount() ? allFor(ranks) : oneEach(ranks);
    }
    return IntStream.range(0, ranks)
        .mapToObj(rank -> cpus(cores.subList(rank * count() / ranks, (rank + 1) * count() / ranks)))
        .toList();
  }

  /** A core each if there are enough. Else a CPU each, filling every core before any second CPU. */
  List<List<Integer>> oneEach(int ranks) {
    if (ranks <= count()) {
      return cores.subList(0, ranks);
    }
    List<Integer> order = new ArrayList<>();
    for (int thread = 0; order.size() < cpuCount(); thread++) {
      for (List<Integer> core : cores) {
        if (thread < core.size()) {
          order.add(core.get(thread));
        }
      }
    }
    return IntStream.range(0, ranks).mapToObj(r -> List.of(order.get(r % order.size()))).toList();
  }

  /** Every rank may run anywhere. */
  List<List<Integer>> allFor(int ranks) {
    return Collections.nCopies(ranks, cpus(cores));
  }

  private static List<Integer> cpus(List<List<Integer>> cores) {
    return cores.stream().flatMap(List::stream).toList();
  }
}
