package dev.tutti.cli.launch;

import dev.tutti.cli.hosts.HostEntry;
import dev.tutti.cli.hosts.Mapping;
import dev.tutti.startup.ThreadJob;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Where a job's ranks go, as far as the options say. The rest waits for the hosts' cores.
 *
 * @param hosts each once
 * @param ranks the size of the job; if absent, all slots
 */
record JobPlan(List<HostEntry> hosts, Mapping mapping, OptionalInt ranks) {
  /** The same plan without the hosts that get no rank, however few cores the others have. */
  JobPlan withoutIdleHosts() {
    List<Integer> hostOfRank = place(hosts.stream().map(_ -> 1).toList());
    int used = hostOfRank.stream().mapToInt(host -> host + 1).max().orElseThrow();
    return new JobPlan(hosts.subList(0, used), mapping, ranks);
  }

  /** The size of the job, unless that depends on how many cores the hosts have. */
  OptionalInt knownSize() {
    if (ranks.isPresent()) {
      return ranks;
    }
    boolean known =
        mapping instanceof Mapping.PerNode
            || hosts.stream().allMatch(host -> host.slots().isPresent());
    return known ? OptionalInt.of(allSlots(hosts)) : OptionalInt.empty();
  }

  /** The index of each rank's host, given the cores of each host. */
  List<Integer> place(List<Integer> cores) {
    List<HostEntry> counted =
        IntStream.range(0, hosts.size())
            .mapToObj(i -> hosts.get(i).withSlotsOr(cores.get(i)))
            .toList();
    try {
      return mapping.place(counted, ranks.isPresent() ? ranks.getAsInt() : allSlots(counted));
    } catch (IllegalArgumentException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
  }

  private int allSlots(List<HostEntry> counted) {
    long slots = mapping.capacity(counted);
    if (slots > ThreadJob.MAX_RANKS) {
      throw new BadInputException(
          "the hosts have room for %d ranks, but a job has at most %d: give -np"
              .formatted(slots, ThreadJob.MAX_RANKS));
    }
    return (int) slots;
  }
}
