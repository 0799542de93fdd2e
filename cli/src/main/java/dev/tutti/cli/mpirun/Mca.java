package dev.tutti.cli.mpirun;

import static java.util.stream.Collectors.joining;

import dev.tutti.settings.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the {@code --mca} parameters that have a meaning here, and notes all the others. */
public final class Mca {
  private static final Pattern TUNED = Pattern.compile("coll_tuned_(\\w+)_algorithm");

  /** Where Open MPI's range of ports starts, unless it is told. */
  private static final int FIRST_PORT = 1024;

  private static final int LAST_PORT = 65535;

  /** Those that nothing has dealt with yet. */
  private final Map<String, String> parameters = new LinkedHashMap<>();

  private final Map<Setting, String> settings = new EnumMap<>(Setting.class);
  private final Remarks remarks;

  /**
   * Reads the parameters.
   *
   * @param words keys and values in turn
   */
  public Mca(List<String> words, Remarks remarks) {
    this.remarks = remarks;
    for (int i = 0; i < words.size(); i += 2) {
      String value = words.get(i + 1).strip();
      String before = parameters.put(words.get(i), value);
      if (before != null && !before.equals(value)) {
        throw new IllegalArgumentException(
            "--mca %s is both %s and %s: keep one".formatted(words.get(i), before, value));
      }
    }
  }

  /** The launch agent, which is the user's own choice if there is one. Call it first. */
  public Optional<String> launchAgent(Optional<String> chosen) {
    String[] keys = {"plm_rsh_agent", "plm_ssh_agent", "plm_rsh_args", "plm_ssh_args"};
    String agent = valueOr(keys[0], valueOr(keys[1], "ssh"));
    // Open MPI takes the first of a list such as "ssh : rsh" that it can find.
    String command =
        (agent.split(" : ", 2)[0] + " " + valueOr(keys[2], valueOr(keys[3], ""))).strip();
    String typed = take(keys);
    if (typed.isEmpty()) {
      return chosen;
    } else if (chosen.isPresent()) {
      remarks.ignored(typed, "--launch-agent wins");
      return chosen;
    }
    remarks.translated(typed, "--launch-agent '" + command + "'");
    return Optional.of(command);
  }

  /**
   * The flags of settings, with those that the parameters stand for. Tutti's own flags win.
   *
   * @param severalHosts whether the job may need a network
   */
  public Map<Setting, String> settings(Map<Setting, String> flags, boolean severalHosts) {
    settings.putAll(flags);
    transports(severalHosts);
    interfaces();
    ports("v4");
    ports("v6");
    for (String key : List.copyOf(parameters.keySet())) {
      Matcher tuned = TUNED.matcher(key);
      if (tuned.matches()) {
        algorithm(key, tuned.group(1));
      } else {
        remarks.ignored(take(key));
      }
    }
    return settings;
  }

  private void transports(boolean severalHosts) {
    Components pml = Components.parse(valueOr("pml", ""));
    Components btl = Components.parse(valueOr("btl", ""));
    if (!pml.excludes() && pml.names().equals(List.of("ucx"))) {
      // UCX then carries everything, through its own shared memory in a host, and no BTL is used.
      set(Setting.TRANSPORT, "shm,ucx", "pml");
    } else if (!btl.excludes()) {
      includedTransports(btl);
    } else if (!btl.names().isEmpty() || (!pml.allows("ucx") && pml.allows("ob1"))) {
      remainingTransports(btl, pml.allows("ucx"), severalHosts);
    }
  }

  private void includedTransports(Components btl) {
    List<String> ours = new ArrayList<>();
    List<String> foreign = new ArrayList<>();
    for (String name : btl.names()) {
      switch (name) {
        case "self" -> {}
        case "vader", "sm", "smcuda" -> ours.add("shm");
        case "tcp" -> ours.add("tcp");
        case "openib", "uct" -> ours.add("ucx");
        default -> foreign.add(name);
      }
    }
    if (ours.isEmpty()) {
      remarks.ignored(take("btl"), "it names none of Tutti's transports");
      return;
    }
    set(Setting.TRANSPORT, ours.stream().distinct().collect(joining(",")), "btl");
    foreign.forEach(name -> remarks.ignored(name + " of --mca btl", "Tutti has no such transport"));
  }

  /**
   * Leaving a BTL out does not ask for UCX, which may be missing, so that is named only if nothing
   * else could carry the job. Nor does {@code ^openib} rule it out: Open MPI's UCX is no BTL.
   */
  private void remainingTransports(Components btl, boolean allowsUcx, boolean severalHosts) {
    List<String> left = new ArrayList<>();
    if (btl.allows("vader", "sm")) {
      left.add("shm");
    }
    if (btl.allows("tcp")) {
      left.add("tcp");
    } else if ((severalHosts || left.isEmpty()) && (allowsUcx || btl.allows("openib"))) {
      left.add("ucx");
    }
    if (left.isEmpty()) {
      throw new IllegalArgumentException(take("pml", "btl") + " leaves no transport");
    }
    boolean all = allowsUcx && left.equals(List.of("shm", "tcp"));
    set(Setting.TRANSPORT, all ? "auto" : String.join(",", left), "pml", "btl");
  }

  private void interfaces() {
    String included = valueOr("btl_tcp_if_include", "");
    String excluded = valueOr("btl_tcp_if_exclude", "");
    if (!included.isEmpty() && !excluded.isEmpty()) {
      throw new IllegalArgumentException(
          "--mca btl_tcp_if_include and btl_tcp_if_exclude cannot go together: keep one");
    } else if (!included.isEmpty()) {
      set(Setting.TCP_INTERFACE, included, "btl_tcp_if_include");
    } else if (!excluded.isEmpty()) {
      set(Setting.TCP_INTERFACE, "^" + excluded, "btl_tcp_if_exclude");
    }
  }

  private void ports(String family) {
    String first = "btl_tcp_port_min_" + family;
    String count = "btl_tcp_port_range_" + family;
    if (parameters.containsKey(first) || parameters.containsKey(count)) {
      int low = port(first, FIRST_PORT);
      int high = Math.min(low + port(count, LAST_PORT) - 1, LAST_PORT);
      set(Setting.TCP_PORTS, low + "-" + high, first, count);
    }
  }

  private int port(String key, int otherwise) {
    String text = valueOr(key, Integer.toString(otherwise));
    int number = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    if (number < 1 || number > LAST_PORT) {
      throw new IllegalArgumentException(
          "--mca %s is \"%s\", but must be 1 to %d".formatted(key, text, LAST_PORT));
    }
    return number;
  }

  private void algorithm(String key, String collective) {
    String value = valueOr(key, "");
    Optional<String> choice = TunedAlgorithms.choice(collective, value);
    if (choice.isPresent()) {
      String others = settings.getOrDefault(Setting.ALGORITHM, "");
      settings.put(Setting.ALGORITHM, others + (others.isEmpty() ? "" : ",") + choice.get());
      remarks.translated(take(key), Setting.ALGORITHM.flag() + " " + choice.get());
    } else if (value.equals("0") || value.equals("ignore")) {
      remarks.ignored(take(key), "it forces nothing");
    } else {
      remarks.ignored(take(key), "Tutti has no such algorithm, and chooses its own");
    }
  }

  private void set(Setting setting, String value, String... keys) {
    String earlier = settings.putIfAbsent(setting, value);
    if (earlier == null) {
      remarks.translated(take(keys), setting.flag() + " " + value);
    } else {
      remarks.ignored(take(keys), setting.flag() + " " + earlier + " wins");
    }
  }

  private String valueOr(String key, String otherwise) {
    return parameters.getOrDefault(key, otherwise);
  }

  /** Marks some parameters as dealt with, and returns those that were given, as they were typed. */
  private String take(String... keys) {
    return Arrays.stream(keys)
        .filter(parameters::containsKey)
        .map(key -> "--mca " + key + " " + parameters.remove(key))
        .collect(joining(" "));
  }
}
