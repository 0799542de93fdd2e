package dev.tutti.transport.dial;

import dev.tutti.settings.Subnet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * How to reach a rank, as one word on its card. A {@code ~} marks a container bridge.
 *
 * <pre>
 * port,namespace,loopback,address...
 * 40123,5f0c...e1-4026531840,127.0.0.1/8,10.0.0.1/24,fd00::1/64,~172.17.0.1/16
 * </pre>
 *
 * @param entries the addresses for other hosts, the most promising first
 */
record Listing(int port, String namespace, Subnet loopback, List<Entry> entries) {
  /** Every rank holds every card, and each address that swallows packets delays the next. */
  static final int MAX_ENTRIES = 16;

  private static final int FIXED_FIELDS = 3;
  private static final int MAX_PORT = 65535;
  private static final String BRIDGE = "~";

  record Entry(Subnet subnet, boolean bridge) {}

  static Listing of(Site site, int port, boolean beyondLoopback) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Site.Address address : site.outward()) {
      if (beyondLoopback && entries.size() < MAX_ENTRIES) {
        entries.add(new Entry(address.subnet(), address.isBridge()));
      }
    }
    return new Listing(port, site.namespace(), site.loopback(), entries);
  }

  /** Reads what {@link #toString} wrote, and throws {@link IllegalArgumentException} otherwise. */
  static Listing parse(String word) {
    String[] fields = word.split(",", -1);
    if (fields.length < FIXED_FIELDS || fields.length > FIXED_FIELDS + MAX_ENTRIES) {
      throw new IllegalArgumentException("it has " + fields.length + " fields");
    }
    int port = Integer.parseInt(fields[0]);
    Subnet loopback = Subnet.parse(fields[2]);
    if (port < 1 || port > MAX_PORT || !loopback.address().isLoopbackAddress()) {
      throw new IllegalArgumentException("its port or its loopback address is none");
    }
    List<Entry> entries = new ArrayList<>();
    for (int i = FIXED_FIELDS; i < fields.length; i++) {
      boolean bridge = fields[i].startsWith(BRIDGE);
      entries.add(new Entry(Subnet.parse(fields[i].substring(bridge ? 1 : 0)), bridge));
    }
    return new Listing(port, fields[1], loopback, entries);
  }

  @Override
  public String toString() {
    StringJoiner word = new StringJoiner(",");
    word.add(Integer.toString(port)).add(namespace).add(loopback.toString());
    for (Entry entry : entries) {
      word.add((entry.bridge() ? BRIDGE : "").concat(entry.subnet().toString()));
    }
    return word.toString();
  }
}
