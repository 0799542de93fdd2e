package dev.tutti.cli.launch;

import dev.tutti.cli.hosts.HostEntry;
import dev.tutti.cli.hosts.HostFile;
import dev.tutti.cli.hosts.Mapping;
import dev.tutti.settings.Setting;
import dev.tutti.startup.ThreadJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of every command that starts ranks: a picocli mixin. */
public final class LaunchOptions {
  @Option(
      names = {"-np", "-n"},
      paramLabel = "N",
      description = "The number of ranks.")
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
  private String mapBy = "slot";

  @Option(
      names = "--launch-agent",
      paramLabel = "COMMAND",
      description = "What runs a command on another host. Default: ssh.")
  private @Nullable String launchAgent;

  @Option(
      names = "--bind-to",
      paramLabel = "core|none",
      description =
          "Give each rank one core, or leave ranks unbound. By default, ranks that fit divide the"
              + " cores among them.")
  private @Nullable String bindTo;

  @Option(
      names = "--oversubscribe",
      description = "Let --bind-to core put several ranks on a core. Nothing else needs it.")
  private boolean oversubscribe;

  @Option(
      names = "-x",
      paramLabel = "NAME[=VALUE]",
      description = "Set an environment variable in every rank.")
  private List<String> exports = new ArrayList<>();

  @Option(names = "--tag-output", description = "Start each line of output with its rank.")
  private boolean tagOutput;

  @Option(
      names = "--report",
      description = "End with the routes, the bytes on each, and the algorithms that ran.")
  private boolean report;

  private final Map<Setting, OptionSpec> settingFlags = new EnumMap<>(Setting.class);

  /** Read once, since the file may be a pipe. */
  private @Nullable List<HostEntry> hosts;

  /** Gives the command a flag for each line of the table of settings. Picocli calls it. */
  @Spec(Spec.Target.MIXEE)
  void addSettingFlags(CommandSpec command) {
    for (Setting setting : Setting.values()) {
      OptionSpec flag =
          OptionSpec.builder(setting.flag())
              .paramLabel(setting.type())
              .type(setting.isList() ? String[].class : String.class)
              .description(setting.help() + " Default: " + setting.defaultValue() + ".")
              .build();
      settingFlags.put(setting, flag);
      command.addOption(flag);
    }
  }

  /**
   * The number of ranks: {@code -np}, or else all slots if the user stated them, or else the
   * command's default. A command with a default of its own calls this before it launches. The
   * launcher's is one rank a core.
   */
  public int ranksOr(int commandDefault) {
    ranks = plan().knownSize().orElse(commandDefault);
    return ranks;
  }

  JobPlan plan() {
    if (ranks != null && (ranks < 1 || ranks > ThreadJob.MAX_RANKS)) {
      throw new BadInputException("-np is " + ranks + ", but must be 1 to " + ThreadJob.MAX_RANKS);
    }
    try {
      if (hosts == null) {
        hosts = readHosts();
      }
      OptionalInt size = ranks == null ? OptionalInt.empty() : OptionalInt.of(ranks);
      return new JobPlan(hosts, Mapping.parse(mapBy), size);
    } catch (IllegalArgumentException | IOException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
  }

  private List<HostEntry> readHosts() throws IOException {
    if (hostFile != null && !hostLists.isEmpty()) {
      throw new BadInputException("--host and --hostfile both name the hosts: leave one out");
    }
    if (hostFile == null && hostLists.isEmpty()) {
      return List.of(
          new HostEntry(LaunchAgent.thisMachine(), OptionalInt.empty(), HostEntry.UNLIMITED));
    }
    List<HostEntry> entries = new ArrayList<>();
    for (HostEntry entry :
        hostFile == null
            ? HostEntry.parseList(String.join(",", hostLists))
            : HostFile.read(hostFile, false)) {
      entries.add(
          new HostEntry(launchAgent().canonical(entry.name()), entry.slots(), entry.maxSlots()));
    }
    return HostEntry.merge(entries);
  }

  LaunchAgent launchAgent() {
    if (launchAgent != null && launchAgent.isBlank()) {
      throw new BadInputException("--launch-agent needs a command, such as ssh");
    }
    return new LaunchAgent(Optional.ofNullable(launchAgent));
  }

  RankSetup setup() {
    Map<Setting, String> flags = new EnumMap<>(Setting.class);
    settingFlags.forEach(
        (setting, flag) -> {
          if (!flag.originalStringValues().isEmpty()) {
            flags.put(setting, String.join(",", flag.originalStringValues()));
          }
        });
    Map<String, String> variables = Exports.of(System.getenv(), exports, flags);
    Path folder = Path.of("").toAbsolutePath();
    return new RankSetup(binding(), false, variables, folder, false, tagOutput, report);
  }

  private Binding binding() {
    return switch (bindTo) {
      case null -> Binding.DIVIDE;
      case "none" -> Binding.NONE;
      case "core" -> oversubscribe ? Binding.CORE_OVERSUBSCRIBED : Binding.CORE;
      default ->
          throw new BadInputException("--bind-to takes core or none, not \"" + bindTo + "\"");
    };
  }
}
