package dev.tutti.cli.mpirun;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * One of Open MPI's lists of components, such as {@code self,tcp}.
 *
 * @param excludes whether it starts with {@code ^}, and so names those to leave out
 */
record Components(boolean excludes, List<String> names) {
  /** An empty list leaves nothing out. */
  static Components parse(String text) {
    String list = text.strip().toLowerCase(Locale.ROOT);
    if (!list.startsWith("^") && list.contains("^")) {
      throw new IllegalArgumentException(
          "--mca: \"" + text + "\" both includes and excludes: a ^ goes before the whole list");
    }
    List<String> names =
        Arrays.stream(list.split("[\\s,^]+", -1)).filter(name -> !name.isEmpty()).toList();
    return new Components(list.startsWith("^") || names.isEmpty(), names);
  }

  /** Whether it lets a component run that goes by any of these names. */
  boolean allows(String... aliases) {
    return Arrays.stream(aliases).anyMatch(names::contains) != excludes;
  }
}
