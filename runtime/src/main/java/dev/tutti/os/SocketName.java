package dev.tutti.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;

/**
 * A socket's address as the kernel lays it out, and then the length that some calls write back.
 *
 * <pre>
 *                0        2      4           8            24      28
 * sockaddr_in    | family | port | address   | zeros |            | length |
 * sockaddr_in6   | family | port | flow info | address    | scope | length |
 * </pre>
 */
final class SocketName {
  static final int AF_INET = 2;
  static final int AF_INET6 = 10;
  static final int BYTES = 28;

  private static final int PORT = 2;
  private static final int IPV4_ADDRESS = 4;
  private static final int IPV6_ADDRESS = 8;

  private final MemorySegment memory;

  /** Room for the kernel to write a name. */
  SocketName(Arena arena) {
    memory = arena.allocate(BYTES + Integer.BYTES, Integer.BYTES);
    memory.set(JAVA_INT, BYTES, BYTES);
  }

  SocketName(Arena arena, InetAddress address, int port) {
    this(arena);
    memory.set(JAVA_CHAR, 0, (char) family(address));
    memory.set(JAVA_CHAR.withOrder(ByteOrder.BIG_ENDIAN), PORT, (char) port);
    host().copyFrom(MemorySegment.ofArray(address.getAddress()));
  }

  static int family(InetAddress address) {
    return address instanceof Inet4Address ? AF_INET : AF_INET6;
  }

  long pointer() {
    return memory.address();
  }

  long lengthPointer() {
    return memory.address() + BYTES;
  }

  int port() {
    return memory.get(JAVA_CHAR.withOrder(ByteOrder.BIG_ENDIAN), PORT);
  }

  /** An IPv4 address that a dual-stack socket shows as IPv6 comes back as IPv4. */
  InetAddress address() {
    try {
      return InetAddress.getByAddress(host().toArray(JAVA_BYTE));
    } catch (UnknownHostException wrongLength) {
      throw new AssertionError(wrongLength);
    }
  }

  private MemorySegment host() {
    return memory.get(JAVA_CHAR, 0) == AF_INET
        ? memory.asSlice(IPV4_ADDRESS, 4)
        : memory.asSlice(IPV6_ADDRESS, 16);
  }
}
