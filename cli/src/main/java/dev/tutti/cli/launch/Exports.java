package dev.tutti.cli.launch;

import dev.tutti.TuttiException;
import dev.tutti.settings.Setting;
import dev.tutti.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The variables that a job takes to every host. */
final class Exports {
  private Exports() {}

  static boolean isSetting(String name) {
    return name.startsWith("TUTTI_");
  }

  /**
   * The launcher's own settings, then what {@code -x} names, then the flags, of which the later
   * win. They are checked as each rank will check them.
   */
  static Map<String, String> of(
      Map<String, String> inherited, List<String> exports, Map<Setting, String> flags) {
    Map<String, String> variables = new HashMap<>(inherited);
    variables.keySet().removeIf(name -> !isSetting(name));
    for (String export : exports) {
      String[] parts = export.split("=", 2);
      if (parts[0].isEmpty()) {
        throw new BadInputException("-x takes NAME or NAME=VALUE, not \"" + export + "\"");
      }
      String value = parts.length == 2 ? parts[1] : inherited.get(export);
      if (value == null) {
        throw new BadInputException("-x " + export + ": no such variable is set");
      }
      variables.put(parts[0], value);
    }
    flags.forEach((setting, value) -> variables.put(setting.variable(), value));
    try {
      Settings _ = Settings.of(variables);
    } catch (TuttiException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
    return variables;
  }
}
