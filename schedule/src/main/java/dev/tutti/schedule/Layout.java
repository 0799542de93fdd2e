package dev.tutti.schedule;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Which host each rank of a communicator is on. Hosts are numbered in the order of their lowest
 * ranks, and a host's ranks have the seats 0, 1, 2... in rank order. It is built once, in O(P), and
 * answers every question in O(1).
 */
public final class Layout {
  /** One host needs no tables: a rank is its own seat. */
  private static final int[] NO_TABLE = {};

  private final int size;
  private final int[] hostOfRank;
  private final int[] seatOfRank;

  /** All ranks, host by host. */
  private final int[] seated;

  /** Where each host starts in {@link #seated}, and then the size. */
  private final int[] starts;

  private final int mostRanks;
  private final boolean consecutive;

  private Layout(int size) {
    this.size = size;
    hostOfRank = NO_TABLE;
    seatOfRank = NO_TABLE;
    seated = NO_TABLE;
    starts = new int[] {0, size};
    mostRanks = size;
    consecutive = true;
  }

  private Layout(int[] hostOfRank, int hosts) {
    this.size = hostOfRank.length;
    this.hostOfRank = hostOfRank;
    seatOfRank = new int[size];
    int[] counts = new int[hosts];
    for (int rank = 0; rank < size; rank++) {
      seatOfRank[rank] = counts[hostOfRank[rank]]++;
    }
    starts = new int[hosts + 1];
    int most = 0;
    for (int host = 0; host < hosts; host++) {
      starts[host + 1] = starts[host] + counts[host];
      most = Math.max(most, counts[host]);
    }
    mostRanks = most;
    seated = new int[size];
    boolean inOrder = true;
    for (int rank = 0; rank < size; rank++) {
      int place = starts[hostOfRank[rank]] + seatOfRank[rank];
      seated[place] = rank;
      inOrder &= place == rank;
    }
    consecutive = inOrder;
  }

  /**
   * The layout in which two ranks share a host just if they have the same id.
   *
   * @throws IllegalArgumentException if there are no ranks
   */
  public static Layout of(int[] hostOfRank) {
    Map<Integer, Integer> numbers = new HashMap<>();
    int[] renumbered = new int[hostOfRank.length];
    for (int rank = 0; rank < renumbered.length; rank++) {
      Integer known = numbers.putIfAbsent(hostOfRank[rank], numbers.size());
      renumbered[rank] = known == null ? numbers.size() - 1 : known;
    }
    return numbers.size() > 1 ? new Layout(renumbered, numbers.size()) : oneHost(renumbered.length);
  }

  /**
   * All ranks on one host. This takes O(1).
   *
   * @throws IllegalArgumentException if there are no ranks
   */
  public static Layout oneHost(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("a layout needs at least 1 rank, but has " + size);
    }
    return new Layout(size);
  }

  /** The number of ranks. */
  public int size() {
    return size;
  }

  public int hosts() {
    return starts.length - 1;
  }

  public int hostOf(int rank) {
    Objects.checkIndex(rank, size);
    return hosts() == 1 ? 0 : hostOfRank[rank];
  }

  /** How many ranks of its host come before a rank. */
  public int seatOf(int rank) {
    Objects.checkIndex(rank, size);
    return hosts() == 1 ? rank : seatOfRank[rank];
  }

  public int rankAt(int host, int seat) {
    Objects.checkIndex(seat, ranksOn(host));
    return hosts() == 1 ? seat : seated[starts[host] + seat];
  }

  public int ranksOn(int host) {
    return starts[host + 1] - starts[host];
  }

  /** The number of ranks on the fullest host. */
  public int mostRanks() {
    return mostRanks;
  }

  /** Whether each host has one run of ranks, so that going host by host keeps rank order. */
  public boolean isConsecutive() {
    return consecutive;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Layout that
        && size == that.size
        && Arrays.equals(hostOfRank, that.hostOfRank);
  }

  @Override
  public int hashCode() {
    return 31 * size + Arrays.hashCode(hostOfRank);
  }

  @Override
  public String toString() {
    return hosts() == 1 ? "one host" : "hosts " + Arrays.toString(hostOfRank);
  }
}
