package dev.tutti.bench;

import dev.tutti.schedule.choice.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The names that users type for the constants of an enum. */
public final class Names {
  private Names() {}

  static String of(Enum<?> constant) {
    return canonical(constant.name());
  }

  static <T extends Enum<T>> T choose(String what, String typed, List<T> choices) {
    return choose(what, typed, choices, Names::of);
  }

  /** The choice of a name, in either case, with dashes or underscores. */
  public static <T> T choose(
      String what, String typed, List<T> choices, Function<T, String> naming) {
    for (T choice : choices) {
      if (canonical(naming.apply(choice)).equals(canonical(typed))) {
        return choice;
      }
    }
    List<String> known = choices.stream().map(naming).toList();
    String hint =
        Spelling.nearest(typed, known).map(name -> "; did you mean \"" + name + "\"?").orElse(".");
    throw new IllegalArgumentException(
        "unknown %s \"%s\"%s The choices are: %s"
            .formatted(what, typed, hint, String.join(", ", known)));
  }

  private static String canonical(String name) {
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
