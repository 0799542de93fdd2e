package dev.tutti.cli.mpirun;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What became of the options that were written for another launcher. Each is noted once. */
public final class Remarks {
  private final Set<String> translated = new LinkedHashSet<>();
  private final Set<String> ignored = new LinkedHashSet<>();

  public void translated(String typed, String meaning) {
    translated.add(typed + " to " + meaning);
  }

  public void ignored(String typed) {
    ignored.add(typed);
  }

  public void ignored(String typed, String reason) {
    ignored(typed + " (" + reason + ")");
  }

  /** All of it in one line, unless there is nothing to say. */
  public Optional<String> line() {
    List<String> parts = new ArrayList<>();
    if (!translated.isEmpty()) {
      parts.add("translated " + String.join(", ", translated));
    }
    if (!ignored.isEmpty()) {
      parts.add("ignored " + String.join(", ", ignored));
    }
    return parts.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", parts));
  }
}
