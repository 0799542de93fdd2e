package dev.tutti.cli.launch;

import java.util.List;
import java.util.Map;

/** What {@code --report} prints on standard error when a job has ended. */
final class JobReport {
  private JobReport() {}

  /**
   * The report, in whole lines.
   *
   * @param hosts the host of each rank, by rank
   * @param accounts by rank, from those that lived to give one
   */
  static String render(List<String> hosts, Map<Integer, String> accounts) {
    StringBuilder text = new StringBuilder();
    for (int rank = 0; rank < hosts.size(); rank++) {
      text.append("rank %d (%s)\n".formatted(rank, hosts.get(rank)));
      text.append(accounts.getOrDefault(rank, "gave no account").indent(2));
    }
    return text.toString();
  }
}
