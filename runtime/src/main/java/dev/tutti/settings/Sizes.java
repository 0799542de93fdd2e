package dev.tutti.settings;

import java.util.Locale;

/** Reads sizes in bytes as users write them. */
public final class Sizes {
  /** Each is 1024 times the one before. */
  private static final String SUFFIXES = "KMG";

  private Sizes() {}

  /**
   * The bytes in a size such as {@code 4096} or {@code 64M}.
   *
   * @throws IllegalArgumentException if it is no size, or does not fit a long
   */
  public static long parse(String text) {
    String upper = text.toUpperCase(Locale.ROOT);
    if (!upper.matches("[0-9]+[KMG]?")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a size: write a whole number, alone or with K, M or G after it");
    }
    int power = SUFFIXES.indexOf(upper.charAt(upper.length() - 1)) + 1;
    String digits = power == 0 ? upper : upper.substring(0, upper.length() - 1);
    try {
      return Math.multiplyExact(Long.parseLong(digits), 1L << (10 * power));
    } catch (NumberFormatException | ArithmeticException e) {
      throw new IllegalArgumentException("\"" + text + "\" is too large: a size is under 2^63", e);
    }
  }
}
