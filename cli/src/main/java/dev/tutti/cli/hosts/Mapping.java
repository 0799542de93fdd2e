package dev.tutti.cli.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A way to deal ranks to hosts, whose slots must all be known. */
public sealed interface Mapping {
  /** Reads {@code slot}, {@code node} or {@code ppr:N:node}. */
  static Mapping parse(String text) {
    String[] words = text.toLowerCase(Locale.ROOT).split(":", -1);
    if (words.length == 1 && words[0].equals("slot")) {
      return new BySlot();
    } else if (words.length == 1 && words[0].equals("node")) {
      return new ByNode();
    } else if (words.length == 3 && words[0].equals("ppr") && words[2].equals("node")) {
      return new PerNode(HostEntry.count("the number of ranks a host", words[1]));
    }
    throw new IllegalArgumentException(
        "--map-by takes slot, node or ppr:N:node, not \"" + text + "\"");
  }

  /** The indexes of the hosts that get a rank each in one pass over all slots, up to a number. */
  List<Integer> pass(List<HostEntry> hosts, int limit);

  /** The size of a job that gives no {@code -np}. */
  default long capacity(List<HostEntry> hosts) {
    return hosts.stream().mapToLong(host -> host.slots().orElseThrow()).sum();
  }

  /** The index of each rank's host. Once all slots are taken, another pass starts. */
  default List<Integer> place(List<HostEntry> hosts, int ranks) {
    List<Integer> hostOfRank = new ArrayList<>();
    int[] taken = new int[hosts.size()];
    List<Integer> pass = pass(hosts, ranks);
    while (hostOfRank.size() < ranks) {
      int before = hostOfRank.size();
      for (int host : pass) {
        if (hostOfRank.size() < ranks && taken[host] < hosts.get(host).maxSlots()) {
          taken[host]++;
          hostOfRank.add(host);
        }
      }
      if (hostOfRank.size() == before) {
        throw new IllegalArgumentException(
            "%d ranks do not fit: the hosts' max_slots allow %d".formatted(ranks, before));
      }
    }
    return hostOfRank;
  }

  /** Fills each host's slots before it goes on to the next. */
  record BySlot() implements Mapping {
    @Override
    public List<Integer> pass(List<HostEntry> hosts, int limit) {
      List<Integer> pass = new ArrayList<>();
      for (int host = 0; host < hosts.size(); host++) {
        int slots = hosts.get(host).slots().orElseThrow();
        for (int slot = 0; slot < slots && pass.size() < limit; slot++) {
          pass.add(host);
        }
      }
      return pass;
    }
  }

  /** Deals one rank to each host in turn, and leaves out those that are full. */
  record ByNode() implements Mapping {
    @Override
    public List<Integer> pass(List<HostEntry> hosts, int limit) {
      List<Integer> pass = new ArrayList<>();
      long length = Math.min(limit, capacity(hosts));
      for (int slot = 0; pass.size() < length; slot++) {
        for (int host = 0; host < hosts.size(); host++) {
          if (slot < hosts.get(host).slots().orElseThrow()) {
            pass.add(host);
          }
        }
      }
      return pass;
    }
  }

  /** Gives each host so many ranks in a row, whatever its slots. */
  record PerNode(int count) implements Mapping {
    @Override
    public long capacity(List<HostEntry> hosts) {
      return (long) count * hosts.size();
    }

    @Override
    public List<Integer> pass(List<HostEntry> hosts, int limit) {
      if (limit > capacity(hosts)) {
        throw new IllegalArgumentException(
            "%d ranks do not fit: %d a host on %d make %d"
                .formatted(limit, count, hosts.size(), capacity(hosts)));
      }
      List<Integer> pass = new ArrayList<>();
      for (int rank = 0; rank < limit; rank++) {
        HostEntry host = hosts.get(rank / count);
        if (rank % count == host.maxSlots()) {
          throw new IllegalArgumentException(
              "%d ranks a host do not fit: %s has max_slots=%d"
                  .formatted(count, host.name(), host.maxSlots()));
        }
        pass.add(rank / count);
      }
      return pass;
    }
  }
}
