package dev.tutti.team;

import dev.tutti.engine.Group;
import dev.tutti.schedule.Layout;

/** Where the ranks of a job are. Every rank knows the same. */
public final class Geography {
  private final int[] hosts;
  private final boolean sharedMemory;

  /**
   * Takes over the array.
   *
   * @param hosts for each rank, a number that just the ranks of its host have
   * @param sharedMemory whether the ranks of each host talk through shared memory
   */
  public Geography(int[] hosts, boolean sharedMemory) {
    this.hosts = hosts;
    this.sharedMemory = sharedMemory;
  }

  boolean sharedMemory() {
    return sharedMemory;
  }

  Layout layoutOf(Group group) {
    int[] hostOfMember = new int[group.size()];
    for (int member = 0; member < hostOfMember.length; member++) {
      hostOfMember[member] = hosts[group.jobRank(member)];
    }
    return Layout.of(hostOfMember);
  }
}
