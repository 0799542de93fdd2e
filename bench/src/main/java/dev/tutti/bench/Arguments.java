package dev.tutti.bench;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command line, parted into the suites' flags and everything else. No parser with one meaning for
 * each letter can do that: {@code -n} and {@code -x} also belong to the launcher, and {@code -f}
 * and {@code -c} have a value in one suite only.
 */
public record Arguments(List<SuiteFlag> suiteFlags, List<String> others) {
  /**
   * A value may be attached if it starts with a digit, as in {@code -b8}, but unlike {@code -np}.
   */
  private static final Pattern FLAG = Pattern.compile("-([mixfWcTbenwgd])=?(\\d.*)?");

  private static final Pattern NUMBER = Pattern.compile("-?\\d.*");
  private static final String FORMAT = "--format";

  /**
   * Parts a command line.
   *
   * @param takesValue whether a word is an option of the command whose value is the next word
   * @throws IllegalArgumentException if a suite's flag lacks its value
   */
  public static Arguments part(List<String> words, Predicate<String> takesValue) {
    List<SuiteFlag> flags = new ArrayList<>();
    List<String> others = new ArrayList<>();
    Deque<String> rest = new ArrayDeque<>(words);
    while (!rest.isEmpty()) {
      String word = rest.pop();
      Matcher flag = FLAG.matcher(word);
      boolean numberFollows = !rest.isEmpty() && NUMBER.matcher(rest.getFirst()).matches();
      // No variable's name starts with a digit, so the launcher's -x NAME is never a count.
      if (!flag.matches() || (word.equals("-x") && !numberFollows)) {
        others.add(word);
        if (takesValue.test(word) && !rest.isEmpty()) {
          others.add(rest.pop());
        }
        continue;
      }
      char letter = flag.group(1).charAt(0);
      if (flag.group(2) != null) {
        flags.add(new SuiteFlag(letter, flag.group(2)));
      } else if ((letter == 'f' || letter == 'c') && !numberFollows) {
        flags.add(new SuiteFlag(letter, ""));
      } else if (rest.isEmpty() || rest.getFirst().isEmpty()) {
        throw new IllegalArgumentException(word + " needs a value");
      } else {
        flags.add(new SuiteFlag(letter, rest.pop()));
      }
    }
    if (!SuiteFlags.speaksNccl(flags, format(others))) {
      flags.stream()
          .filter(flag -> flag.letter() == 'n')
          .forEach(ranks -> others.addAll(0, List.of("-np", ranks.value())));
      flags.removeIf(flag -> flag.letter() == 'n');
    }
    return new Arguments(flags, others);
  }

  private static Format format(List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      if (words.get(i).equals(FORMAT) && i + 1 < words.size()) {
        return Format.named(words.get(i + 1));
      } else if (words.get(i).startsWith(FORMAT + "=")) {
        return Format.named(words.get(i).substring(FORMAT.length() + 1));
      }
    }
    return Format.TABLE;
  }
}
