package dev.tutti.cli.launch;

import dev.tutti.cli.hosts.HostEntry;
import dev.tutti.cli.hosts.HostFile;
import dev.tutti.cli.hosts.Mapping;
import dev.tutti.cli.mpirun.Policies;
import dev.tutti.cli.mpirun.Remarks;
import dev.tutti.startup.ThreadJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The flags that say how many ranks go where: a picocli mixin. Its hidden options are the spellings
 * of Open MPI and Hydra. Faulty input throws {@link IllegalArgumentException}.
 */
final class HostOptions {
  @Option(
      names = {"-np", "-n"},
      paramLabel = "N",
      description = "The number of ranks. Default: all slots.")
  private @Nullable Integer ranks;

  @Option(
      names = "--host",
      paramLabel = "HOST[:SLOTS],...",
      description = "The hosts, and how many ranks each takes. Default: this one.")
  private List<String> hostLists = new ArrayList<>();

  @Option(
      names = "--hostfile",
      paramLabel = "FILE",
      description = "Read the hosts from a file, in Open MPI's or Hydra's format.")
  private @Nullable Path hostFile;

  @Option(
      names = "--map-by",
      paramLabel = "slot|node|ppr:N:node",
      description =
          "Fill one host after another, deal ranks to hosts in turn, or give each N. Default: slot.")
  private @Nullable String mapBy;

  @Option(
      names = {"-H", "-host", "-hosts", "--hosts"},
      hidden = true)
  private List<String> moreHostLists = new ArrayList<>();

  @Option(
      names = {"-N", "-npernode", "--npernode", "-ppn", "--ppn"},
      hidden = true)
  private @Nullable Integer ranksAHost;

  private boolean hostFileIsHydras;

  /** Read once, since the file may be a pipe. */
  private @Nullable List<HostEntry> named;

  @Option(names = "--np", hidden = true)
  void setRanks(int count) {
    ranks = count;
  }

  @Option(
      names = {"-hostfile", "-machinefile", "--machinefile"},
      hidden = true)
  void setHostFile(Path file) {
    hostFile = file;
  }

  @Option(names = "-f", hidden = true)
  void setHydrasHostFile(Path file) {
    hostFile = file;
    hostFileIsHydras = true;
  }

  @Option(names = "-map-by", hidden = true)
  void setMapping(String policy) {
    mapBy = policy;
  }

  void ranksAHostOr(int count) {
    if (ranks == null && mapBy == null && ranksAHost == null) {
      ranksAHost = count;
    }
  }

  boolean namesHosts() {
    return hostFile != null || !hostLists.isEmpty() || !moreHostLists.isEmpty();
  }

  boolean namesSeveralHosts() {
    return HostEntry.merge(named()).size() > 1;
  }

  /** Open MPI 5 has {@code --oversubscribe} as a modifier of the mapping too. */
  boolean oversubscribes() {
    return mapBy != null && mapBy.toLowerCase(Locale.ROOT).matches(".*[:,]oversubscribe.*");
  }

  JobPlan plan(LaunchAgent agent, Remarks remarks) throws IOException {
    if (ranks != null && (ranks < 1 || ranks > ThreadJob.MAX_RANKS)) {
      throw new BadInputException("-np is " + ranks + ", but must be 1 to " + ThreadJob.MAX_RANKS);
    }
    List<HostEntry> hosts = new ArrayList<>();
    for (HostEntry entry : named()) {
      hosts.add(new HostEntry(agent.canonical(entry.name()), entry.slots(), entry.maxSlots()));
    }
    if (hosts.isEmpty()) {
      hosts.add(new HostEntry(LaunchAgent.thisMachine(), OptionalInt.empty(), HostEntry.UNLIMITED));
    }
    OptionalInt size = ranks == null ? OptionalInt.empty() : OptionalInt.of(ranks);
    return new JobPlan(HostEntry.merge(hosts), mapping(remarks), size);
  }

  private Mapping mapping(Remarks remarks) {
    Mapping chosen = Mapping.parse(mapBy == null ? "slot" : Policies.mapping(mapBy, remarks));
    if (ranksAHost == null) {
      return chosen;
    }
    Mapping perHost = Mapping.parse("ppr:" + ranksAHost + ":node");
    if (!(chosen instanceof Mapping.BySlot) && !chosen.equals(perHost)) {
      throw new BadInputException(
          "--map-by %s and %d ranks a host are two mappings: keep one"
              .formatted(mapBy, ranksAHost));
    }
    return perHost;
  }

  private List<HostEntry> named() {
    if (named == null) {
      List<String> lists = new ArrayList<>(hostLists);
      lists.addAll(moreHostLists);
      if (hostFile != null && !lists.isEmpty()) {
        throw new BadInputException("--host and --hostfile both name the hosts: keep one");
      } else if (hostFile != null) {
        named = HostFile.read(hostFile, hostFileIsHydras);
      } else {
        named = lists.isEmpty() ? List.of() : HostEntry.parseList(String.join(",", lists));
      }
    }
    return named;
  }
}
