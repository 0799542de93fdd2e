package dev.tutti.settings;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * The addresses that TCP may use between hosts.
 *
 * @param excludes whether the names and subnets are the ones to leave out
 */
public record InterfaceChoice(boolean excludes, List<String> names, List<Subnet> subnets) {
  /** Leaves nothing out. */
  public static final InterfaceChoice AUTO = new InterfaceChoice(true, List.of(), List.of());

  /** Linux's IFNAMSIZ, less the closing zero. */
  private static final int MAX_NAME_CHARS = 15;

  /** Reads a list such as {@code eth0,10.0.0.0/24}. A leading {@code ^} negates all of it. */
  static InterfaceChoice parse(String list) {
    if (list.strip().equals("auto")) {
      return AUTO;
    }
    boolean excludes = list.strip().startsWith("^");
    List<String> names = new ArrayList<>();
    List<Subnet> subnets = new ArrayList<>();
    for (String typed : list.split(",", -1)) {
      String item = typed.strip();
      if (item.startsWith("^")) {
        if (!excludes) {
          throw new IllegalArgumentException(
              "\"" + list + "\" both includes and excludes: a ^ goes before the whole list");
        }
        item = item.substring(1).strip();
      }
      if (item.contains("/") || item.matches("[0-9]+\\.[0-9.]*|.*:.*:.*")) {
        subnets.add(Subnet.parse(item));
      } else if (item.length() <= MAX_NAME_CHARS && item.matches("[^\\s^*]+")) {
        names.add(item);
      } else {
        throw new IllegalArgumentException(
            ("\"%s\" is neither a subnet nor an interface's whole name, of 1 to %d characters:"
                    + " write a list such as eth0,10.0.0.0/24")
                .formatted(item, MAX_NAME_CHARS));
      }
    }
    return new InterfaceChoice(excludes, List.copyOf(names), List.copyOf(subnets));
  }

  public boolean isAuto() {
    return names.isEmpty() && subnets.isEmpty();
  }

  public boolean allows(String interfaceName, InetAddress address) {
    boolean listed = names.contains(interfaceName);
    for (Subnet subnet : subnets) {
      listed |= subnet.contains(address);
    }
    return listed != excludes;
  }

  @Override
  public String toString() {
    List<String> items = new ArrayList<>(names);
    subnets.forEach(subnet -> items.add(subnet.toString()));
    return isAuto() ? "auto" : (excludes ? "^" : "") + String.join(",", items);
  }
}
