package dev.tutti.transport.dial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.os.PollSet;
import dev.tutti.os.TcpSocket;
import dev.tutti.settings.InterfaceChoice;
import dev.tutti.settings.PortRange;
import dev.tutti.settings.Settings;
import dev.tutti.settings.Subnet;
import dev.tutti.transport.dial.Switchboard.Connected;
import dev.tutti.transport.dial.Switchboard.Outcome;
import dev.tutti.transport.dial.Switchboard.Unreachable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Switchboards on loopback, and plain sockets that play their peers. It closes them all. */
final class Wire implements AfterEachCallback {
  static final byte[] SECRET = "the secret of this job".getBytes(UTF_8);
  static final int DEADLINE_MILLIS = 60_000;

  /** Longer than any test, so that a test which passes cannot have waited for it. */
  static final long AGES = 3_600_000;

  static final Patience ENDLESS = new Patience(AGES, AGES, AGES, AGES, AGES, 1);

  private final List<AutoCloseable> open = new ArrayList<>();

  /** A switchboard whose outcomes can be waited for. */
  final class End {
    final Switchboard board;
    private final Semaphore outcomes = new Semaphore(0);

    End(Switchboard board) {
      this.board = closing(board);
    }

    String address() {
      return board.address();
    }

    int port() {
      return Listing.parse(address()).port();
    }

    End start(int rank, String... addresses) {
      board.start(rank, List.of(addresses), SECRET, outcomes::release);
      return this;
    }

    void awaitOutcome() throws InterruptedException {
      assertThat(outcomes.tryAcquire(DEADLINE_MILLIS, TimeUnit.MILLISECONDS)).isTrue();
    }

    Connected connected() throws InterruptedException {
      Connected connected = next(Connected.class);
      closing(new TcpSocket(connected.descriptor()));
      return connected;
    }

    String unreachable() throws InterruptedException {
      return next(Unreachable.class).why();
    }

    <T extends Outcome> T next(Class<T> kind) throws InterruptedException {
      awaitOutcome();
      Outcome outcome = board.next();
      assertThat(outcome).isInstanceOf(kind);
      return kind.cast(outcome);
    }

    /** A plain connection to this end. */
    Socket call() throws IOException {
      Socket socket = closing(new Socket(ip("127.0.0.1"), port()));
      socket.setSoTimeout(DEADLINE_MILLIS);
      socket.setTcpNoDelay(true);
      return socket;
    }
  }

  End end() throws IOException {
    return end(ENDLESS);
  }

  End end(Patience patience) throws IOException {
    return new End(
        new Switchboard(Site.here(InterfaceChoice.AUTO), PortRange.ANY, false, patience));
  }

  End end(Map<String, String> variables) throws IOException {
    return new End(Switchboard.listen(Settings.of(variables), false));
  }

  /** An end that listens on every address, and believes that it is on a host of its own. */
  End host(Site site, Patience patience) throws IOException {
    return new End(new Switchboard(site, PortRange.ANY, true, patience));
  }

  ServerSocket server(String address, int port) throws IOException {
    ServerSocket server = closing(new ServerSocket(port, 1, ip(address)));
    server.setSoTimeout(DEADLINE_MILLIS);
    return server;
  }

  /** A port that is ours, and on which nothing listens. */
  int closedPort() throws IOException {
    Socket socket = closing(new Socket());
    socket.bind(new InetSocketAddress(0));
    return socket.getLocalPort();
  }

  Socket accept(ServerSocket server) throws IOException {
    Socket socket = closing(server.accept());
    socket.setSoTimeout(DEADLINE_MILLIS);
    return socket;
  }

  /** A server whose queue is full, so that the kernel swallows packets as a firewall would. */
  ServerSocket blackHole(String address, int port) throws IOException {
    ServerSocket server = server(address, port);
    try {
      while (true) {
        closing(new Socket())
            .connect(new InetSocketAddress(ip(address), server.getLocalPort()), 200);
      }
    } catch (SocketTimeoutException full) {
      return server;
    }
  }

  <T extends AutoCloseable> T closing(T resource) {
    open.add(resource);
    return resource;
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    while (!open.isEmpty()) {
      open.removeLast().close();
    }
  }

  /** The card of a rank on another host, whose addresses are really loopback's. */
  static String remote(int port, String... addresses) {
    return port + ",elsewhere,127.0.0.1/8," + String.join(",", addresses);
  }

  /** A made-up host. An address is {@code "eth0 10.0.0.1/24"}, then a speed or {@code down}. */
  static Site site(String choice, String... addresses) {
    List<Site.Address> all = new ArrayList<>();
    all.add(new Site.Address("lo", Subnet.parse("127.0.0.1/8"), true, 0));
    for (String address : addresses) {
      String[] words = (address + " 0").split(" ", -1);
      boolean up = !words[2].equals("down");
      all.add(
          new Site.Address(
              words[0], Subnet.parse(words[1]), up, up ? Integer.parseInt(words[2]) : 0));
    }
    InterfaceChoice chosen = Settings.of(Map.of("TUTTI_TCP_INTERFACE", choice)).tcpInterfaces();
    return new Site("site" + Arrays.hashCode(addresses), all, chosen);
  }

  static InetAddress ip(String literal) {
    return InetAddress.ofLiteral(literal);
  }

  /** Sends a message of the handshake, and returns the reply. */
  static byte[] exchange(Socket socket, byte[] message) throws IOException {
    socket.getOutputStream().write(message);
    return message(socket);
  }

  static byte[] message(Socket socket) throws IOException {
    byte[] message = socket.getInputStream().readNBytes(Credentials.MESSAGE_BYTES);
    assertThat(message).hasSize(Credentials.MESSAGE_BYTES);
    return message;
  }

  /** What comes until the other end hangs up. */
  static byte[] rest(Socket socket) throws IOException {
    try {
      return socket.getInputStream().readAllBytes();
    } catch (SocketException reset) {
      return new byte[0];
    }
  }

  /** Plays the acceptor, up to the point where the lower rank decides. */
  static void answer(Socket socket, Credentials credentials) throws IOException {
    byte[] hello = message(socket);
    assertThat(credentials.admitsHello(hello)).isTrue();
    byte[] answer = credentials.answer(hello);
    assertThat(credentials.isProof(answer, exchange(socket, answer))).isTrue();
  }

  static void send(Connected connection, String text) throws IOException {
    new TcpSocket(connection.descriptor()).send(text.getBytes(UTF_8));
  }

  static void assertReceives(Connected connection, String text) throws IOException {
    byte[] bytes = new byte[text.length()];
    try (PollSet set = new PollSet()) {
      int place = set.add(connection.descriptor(), false);
      for (int got = 0; got < bytes.length; ) {
        set.await(DEADLINE_MILLIS);
        assertThat(set.isReady(place)).isTrue();
        got += new TcpSocket(connection.descriptor()).receive(bytes, got);
      }
    }
    assertThat(new String(bytes, UTF_8)).isEqualTo(text);
  }

  static void assertJoined(Connected one, Connected other) throws IOException {
    send(one, "ping");
    assertReceives(other, "ping");
    send(other, "pong");
    assertReceives(one, "pong");
  }
}
