package dev.tutti.transport.dial;

import dev.tutti.os.Host;
import dev.tutti.os.SocketError;
import dev.tutti.os.TcpSocket;
import dev.tutti.settings.PortRange;
import dev.tutti.settings.Setting;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.ThreadLocalRandom;

/** Opens a rank's one listening socket. */
final class Listener {
  /** Two ranks that listen on a port at the same instant can both be told that it is taken. */
  private static final int PASSES = 3;

  private Listener() {}

  static TcpSocket open(Site site, PortRange ports, boolean beyondLoopback) throws IOException {
    try {
      return beyondLoopback && !site.outward().isEmpty()
          ? everywhere(ports)
          : on(site.loopback().address(), ports);
    } catch (SocketError e) {
      throw new IOException("cannot listen for TCP on " + Host.name() + ": " + e.getMessage(), e);
    }
  }

  private static TcpSocket everywhere(PortRange ports) throws IOException {
    try {
      return on(InetAddress.ofLiteral("::"), ports);
    } catch (SocketError e) {
      if (!e.isFamilyMissing()) {
        throw e;
      }
      return on(InetAddress.ofLiteral("0.0.0.0"), ports);
    }
  }

  private static TcpSocket on(InetAddress address, PortRange ports) throws IOException {
    // The ranks of a host start together, and should not all fight for the lowest port.
    int first = ThreadLocalRandom.current().nextInt(ports.size());
    for (int i = 1; ; i++) {
      try {
        return TcpSocket.listen(address, ports.low() + (first + i) % ports.size());
      } catch (SocketError e) {
        if (!e.isPortTaken() || ports.low() == 0) {
          throw e;
        }
        if (i == PASSES * ports.size()) {
          Setting setting = Setting.TCP_PORTS;
          throw new IOException(
              ("%s (%s): no port of %s is free on %s (%s). Each rank of a host needs one of its"
                      + " own: widen the range")
                  .formatted(
                      setting.flag(), setting.variable(), ports, Host.name(), e.getMessage()),
              e);
        }
      }
    }
  }
}
