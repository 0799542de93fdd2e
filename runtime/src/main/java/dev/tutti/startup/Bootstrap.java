package dev.tutti.startup;

import dev.tutti.team.Job;
import java.util.List;

/** All that start-up needs of a launcher: rank, size, one all-gather, and abort. */
public interface Bootstrap extends Job.Starter {
  int rank();

  int size();

  /** Gives one line of text to all ranks, and returns everyone's, by rank. Called once. */
  List<String> allGather(String card);
}
