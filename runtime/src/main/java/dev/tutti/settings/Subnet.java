package dev.tutti.settings;

import java.net.InetAddress;
import java.nio.ByteBuffer;

/**
 * An IPv4 or IPv6 address, and how many of its leading bits name its network.
 *
 * @param address keeps its other bits, so this also describes one address of an interface
 */
public record Subnet(InetAddress address, int prefixBits) {
  private static final int IPV4_BYTES = 4;
  private static final int IPV6_GROUPS = 8;

  /**
   * Reads {@code 10.0.0.0/24}, {@code fd00::/64} or a single address. It never asks a name server.
   *
   * @throws IllegalArgumentException if the text is none of these
   */
  public static Subnet parse(String text) {
    int slash = text.indexOf('/');
    String literal = slash < 0 ? text : text.substring(0, slash);
    // The JDK would read "10.1" as 10.0.0.1, and drop the meaning of a zone such as "%eth0".
    if (literal.contains("%") || (!literal.contains(":") && literal.split("\\.", -1).length != 4)) {
      throw notASubnet(text);
    }
    InetAddress address;
    int bits;
    try {
      address = InetAddress.ofLiteral(literal);
      bits = slash < 0 ? width(address) : Integer.parseInt(text.substring(slash + 1));
    } catch (IllegalArgumentException e) {
      throw notASubnet(text);
    }
    if (bits < 0 || bits > width(address)) {
      throw new IllegalArgumentException(
          "\"" + text + "\" has a wrong prefix length: it goes from 0 to " + width(address));
    }
    return new Subnet(address, bits);
  }

  public boolean contains(InetAddress other) {
    byte[] mine = address.getAddress();
    byte[] theirs = other.getAddress();
    if (mine.length != theirs.length) {
      return false;
    }
    for (int bit = 0; bit < prefixBits; bit++) {
      if (((mine[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) != 0) {
        return false;
      }
    }
    return true;
  }

  /** An address as {@code ip} shows it. The JDK writes out every zero of an IPv6 address. */
  public static String text(InetAddress address) {
    ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
    if (bytes.capacity() == IPV4_BYTES) {
      return address.getHostAddress();
    }
    StringBuilder text = new StringBuilder(":");
    while (bytes.hasRemaining()) {
      text.append(Integer.toHexString(bytes.getChar())).append(':');
    }
    for (int zeros = IPV6_GROUPS; zeros > 1; zeros--) {
      String run = ":0".repeat(zeros).concat(":");
      int at = text.indexOf(run);
      if (at >= 0) {
        text.replace(at, at + run.length(), "::");
        break;
      }
    }
    String padded = text.toString();
    return padded.substring(
        padded.startsWith("::") ? 0 : 1, padded.length() - (padded.endsWith("::") ? 0 : 1));
  }

  @Override
  public String toString() {
    return String.join("/", text(address), Integer.toString(prefixBits));
  }

  private static int width(InetAddress address) {
    return address.getAddress().length * Byte.SIZE;
  }

  private static IllegalArgumentException notASubnet(String text) {
    return new IllegalArgumentException(
        "\"" + text + "\" is not a subnet: write one such as 10.0.0.0/24 or fd00::/64");
  }
}
