package dev.tutti.cli.launch;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * What the launch options come to on this host, once checked.
 *
 * @param cpus the CPUs of each rank, by rank
 * @param variables what ranks get on top of the launcher's environment
 */
record JobLayout(List<List<Integer>> cpus, Map<String, String> variables, boolean tagOutput) {
  static JobLayout of(LaunchOptions options) throws IOException {
    return new JobLayout(
        options.placement(Cores.allowed()),
        options.variables(System.getenv()),
        options.tagOutput());
  }

  int size() {
    return cpus.size();
  }
}
