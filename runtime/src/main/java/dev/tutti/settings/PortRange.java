package dev.tutti.settings;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ports on which ranks may listen, both ends included. */
public record PortRange(int low, int high) {
  /** Port 0 asks the kernel for a free one. */
  public static final PortRange ANY = new PortRange(0, 0);

  private static final int MAX_PORT = 65535;

  /** Reads {@code any}, {@code LOW-HIGH} or one port. */
  static PortRange parse(String text) {
    if (text.strip().equals("any")) {
      return ANY;
    }
    Matcher range = Pattern.compile("([0-9]{1,9})(?: *- *([0-9]{1,9}))?").matcher(text.strip());
    if (!range.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a range of ports: write one such as 50000-50100, or any");
    }
    int low = Integer.parseInt(range.group(1));
    int high = range.group(2) == null ? low : Integer.parseInt(range.group(2));
    if (low < 1 || low > high || high > MAX_PORT) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is out of range: ports go from 1 to " + MAX_PORT + ", the lower first");
    }
    return new PortRange(low, high);
  }

  public int size() {
    return high - low + 1;
  }

  @Override
  public String toString() {
    return low == 0 ? "any" : low == high ? Integer.toString(low) : low + "-" + high;
  }
}
