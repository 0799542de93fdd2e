package dev.tutti.cli.launch;

import java.util.List;

/**
 * One host's share of a job.
 *
 * @param ranks those that run here, ascending
 * @param size the number of ranks on all hosts
 */
record Assignment(List<Integer> ranks, int size, RankSetup setup, Program program) {
  boolean spansHosts() {
    return ranks.size() < size;
  }
}
