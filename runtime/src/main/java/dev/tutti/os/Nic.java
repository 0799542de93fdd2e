package dev.tutti.os;

import java.io.IOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Facts about a network interface, which may vanish at any time, as a container's does. */
public final class Nic {
  private Nic() {}

  /** Whether it is switched on and has a carrier. */
  public static boolean isUp(NetworkInterface device) {
    try {
      return device.isUp();
    } catch (SocketException vanished) {
      return false;
    }
  }

  /** The speed of its link, or 0 where it tells none, as loopback and most virtual ones do. */
  public static int megabitsPerSecond(String name) {
    try {
      String speed = Files.readString(Path.of("/sys/class/net", name, "speed"));
      return Math.max(0, Integer.parseInt(speed.strip()));
    } catch (IOException | NumberFormatException unknown) {
      return 0;
    }
  }
}
