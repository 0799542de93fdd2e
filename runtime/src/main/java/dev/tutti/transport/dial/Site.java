package dev.tutti.transport.dial;

import dev.tutti.os.Host;
import dev.tutti.os.Nic;
import dev.tutti.settings.InterfaceChoice;
import dev.tutti.settings.Setting;
import dev.tutti.settings.Subnet;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Where a rank is on the network.
 *
 * @param namespace names this network namespace of this running kernel
 * @param addresses all that it has, usable or not, the most promising first
 */
record Site(String namespace, List<Address> addresses, InterfaceChoice choice) {
  /** How Docker, Podman, libvirt, LXC and Kubernetes' networks name their ends on a host. */
  private static final List<String> BRIDGES =
      List.of(
          "docker", "br-", "podman", "virbr", "lxcbr", "lxdbr", "cni", "cbr", "flannel", "cilium",
          "kube-", "tunl");

  /** One address of an interface. The lesser of two is the more promising. */
  record Address(String device, Subnet subnet, boolean up, int megabitsPerSecond)
      implements Comparable<Address> {
    InetAddress ip() {
      return subnet.address();
    }

    boolean isBridge() {
      for (String prefix : BRIDGES) {
        if (device.startsWith(prefix)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public int compareTo(Address other) {
      if (isBridge() != other.isBridge()) {
        return isBridge() ? 1 : -1;
      }
      if (megabitsPerSecond != other.megabitsPerSecond) {
        return Integer.compare(other.megabitsPerSecond, megabitsPerSecond);
      }
      // IPv4's header is shorter. The name makes like hosts agree.
      int family =
          Boolean.compare(other.ip() instanceof Inet4Address, ip() instanceof Inet4Address);
      return family != 0 ? family : device.compareTo(other.device);
    }

    @Override
    public String toString() {
      return device
          + " "
          + subnet
          + (!up ? " (down)" : ip().isLinkLocalAddress() ? " (link-local)" : "");
    }
  }

  Site {
    List<Address> sorted = new ArrayList<>(addresses);
    Collections.sort(sorted);
    addresses = List.copyOf(sorted);
  }

  static Site here(InterfaceChoice choice) throws IOException {
    List<Address> addresses = new ArrayList<>();
    for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      boolean up = Nic.isUp(device);
      int speed = Nic.megabitsPerSecond(device.getName());
      for (InterfaceAddress address : device.getInterfaceAddresses()) {
        Subnet subnet = new Subnet(address.getAddress(), address.getNetworkPrefixLength());
        addresses.add(new Address(device.getName(), subnet, up, speed));
      }
    }
    String link = Host.namespace("net");
    String inode = link.substring(link.indexOf('[') + 1, link.indexOf(']'));
    return new Site(String.join("-", Host.bootId(), inode), addresses, choice);
  }

  /** The addresses that work and that the user allows, loopback among them. */
  List<Address> chosen() {
    List<Address> chosen = new ArrayList<>();
    for (Address address : addresses) {
      if (address.up()
          && !address.ip().isLinkLocalAddress()
          && choice.allows(address.device(), address.ip())) {
        chosen.add(address);
      }
    }
    return chosen;
  }

  /** The chosen addresses that another host might reach. */
  List<Address> outward() {
    List<Address> outward = new ArrayList<>();
    for (Address address : chosen()) {
      if (!address.ip().isLoopbackAddress()) {
        outward.add(address);
      }
    }
    return outward;
  }

  /** Where ranks of this namespace meet, whatever is chosen for other hosts. */
  Subnet loopback() throws IOException {
    for (List<Address> some : List.of(chosen(), addresses)) {
      for (Address address : some) {
        if (address.up() && address.ip().isLoopbackAddress()) {
          return address.subnet();
        }
      }
    }
    throw new IOException(
        "TCP needs a loopback interface, and " + Host.name() + " has none up: ip link set lo up");
  }

  /** Throws if the user's choice cannot be honoured here. */
  void checkChoice(boolean beyondLoopback) throws IOException {
    if (!choice.isAuto() && chosen().isEmpty() && (beyondLoopback || !choice.excludes())) {
      Setting setting = Setting.TCP_INTERFACE;
      throw new IOException(
          "%s (%s): \"%s\" matches no usable address on %s, which has: %s"
              .formatted(setting.flag(), setting.variable(), choice, Host.name(), describe()));
    }
  }

  /** Whether a connection that arrived at an address of this site may go on. */
  boolean admits(InetAddress local) {
    return local.isLoopbackAddress() || choice.allows(device(local), local);
  }

  boolean has(InetAddress ip) {
    return !device(ip).isEmpty();
  }

  /** The interface that has an address, or nothing. */
  String device(InetAddress ip) {
    for (Address address : addresses) {
      if (address.ip().equals(ip)) {
        return address.device();
      }
    }
    return "";
  }

  String describe() {
    return String.join(", ", addresses.stream().map(Address::toString).toList());
  }
}
