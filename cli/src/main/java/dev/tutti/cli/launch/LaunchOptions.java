package dev.tutti.cli.launch;

import dev.tutti.TuttiException;
import dev.tutti.settings.Setting;
import dev.tutti.settings.Settings;
import dev.tutti.startup.ThreadJob;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  private final Map<Setting, OptionSpec> settingFlags = new EnumMap<>(Setting.class);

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
   * The number of ranks. If the user gave none it becomes the command's default, so a command with
   * a default of its own calls this before it launches. The launcher's is one rank a core.
   */
  public int ranksOr(int commandDefault) {
    if (ranks == null) {
      ranks = commandDefault;
    }
    if (ranks < 1 || ranks > ThreadJob.MAX_RANKS) {
      throw new BadInputException("-np is " + ranks + ", but must be 1 to " + ThreadJob.MAX_RANKS);
    }
    return ranks;
  }

  boolean tagOutput() {
    return tagOutput;
  }

  /** The CPUs of each rank, by rank. */
  List<List<Integer>> placement(Cores cores) {
    int count = ranksOr(cores.count());
    return switch (bindTo) {
      case null -> cores.divideAmong(count);
      case "none" -> cores.allFor(count);
      case "core" -> {
        if (count > cores.cpuCount() && !oversubscribe) {
          throw new BadInputException(
              "--bind-to core cannot give each of %d ranks one of %d CPUs: add --oversubscribe"
                  .formatted(count, cores.cpuCount()));
        }
        yield cores.oneEach(count);
      }
      default ->
          throw new BadInputException("--bind-to takes core or none, not \"" + bindTo + "\"");
    };
  }

  /** What ranks get on top of the launcher's variables, checked as each rank will check it. */
  Map<String, String> variables(Map<String, String> inherited) {
    Map<String, String> added = new HashMap<>();
    for (String export : exports) {
      String[] parts = export.split("=", 2);
      if (parts[0].isEmpty()) {
        throw new BadInputException("-x takes NAME or NAME=VALUE, not \"" + export + "\"");
      } else if (parts.length == 2) {
        added.put(parts[0], parts[1]);
      } else if (!inherited.containsKey(export)) {
        throw new BadInputException("-x " + export + ": no such variable is set");
      }
    }
    settingFlags.forEach(
        (setting, flag) -> {
          if (!flag.originalStringValues().isEmpty()) {
            added.put(setting.variable(), String.join(",", flag.originalStringValues()));
          }
        });
    Map<String, String> all = new HashMap<>(inherited);
    all.putAll(added);
    try {
      Settings _ = Settings.of(all);
    } catch (TuttiException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
    return added;
  }
}
