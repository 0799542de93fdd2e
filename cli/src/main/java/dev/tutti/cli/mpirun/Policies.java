package dev.tutti.cli.mpirun;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The values of {@code --map-by} and {@code --bind-to} that only Open MPI has. */
public final class Policies {
  /** Parts of a host. A mapping by any of them fills one host before the next. */
  private static final Set<String> PARTS =
      Set.of("hwthread", "core", "l1cache", "l2cache", "l3cache", "numa", "socket", "package");

  private static final String MODIFIER = "pe=\\d+|span|(no)?oversubscribe|hwtcpus|corecpus";

  private Policies() {}

  /** Tutti's {@code --map-by} for Open MPI's. What is neither's comes back to be refused. */
  public static String mapping(String typed, Remarks remarks) {
    List<String> words = List.of(typed.toLowerCase(Locale.ROOT).split("[:,]", -1));
    int length = Math.min(words.getFirst().equals("ppr") ? 3 : 1, words.size());
    String policy = String.join(":", words.subList(0, length));
    for (String modifier : words.subList(length, words.size())) {
      if (!modifier.matches(MODIFIER)) {
        return typed;
      } else if (!modifier.equals("oversubscribe")) {
        remarks.ignored(":" + modifier + " of --map-by");
      }
    }
    if (PARTS.contains(policy) && !policy.equals("core")) {
      remarks.translated("--map-by " + policy, "--map-by slot");
    }
    return PARTS.contains(policy) || policy.isEmpty() ? "slot" : policy;
  }

  /** Whether it is a binding to a part of a host that Tutti does not tell apart. */
  public static boolean isOtherBinding(String typed) {
    return PARTS.contains(typed) && !typed.equals("core");
  }
}
