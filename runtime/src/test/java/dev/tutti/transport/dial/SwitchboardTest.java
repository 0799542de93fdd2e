package dev.tutti.transport.dial;

import static dev.tutti.transport.dial.Wire.assertJoined;
import static dev.tutti.transport.dial.Wire.ip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tutti.os.TcpSocket;
import dev.tutti.settings.InterfaceChoice;
import dev.tutti.transport.dial.Switchboard.Connected;
import dev.tutti.transport.dial.Wire.End;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that find each other at the first address. */
class SwitchboardTest {
  @RegisterExtension final Wire wire = new Wire();

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void bothEndsAreConnectedWhicheverDials(int dialler) throws Exception {
    List<End> ends = job(2, Map.of());
    assertThat(ends.get(0).board.next()).isNull();
    ends.get(dialler).board.dial(1 - dialler);
    Connected first = ends.get(0).connected();
    Connected second = ends.get(1).connected();
    assertThat(List.of(first.rank(), second.rank())).containsExactly(1, 0);
    assertThat(first.path()).isEqualTo("lo 127.0.0.1 to 127.0.0.1").isEqualTo(second.path());
    assertJoined(first, second);
  }

  @Test
  void ranksThatAllDialAtOnceGetOneConnectionAPair() throws Exception {
    int size = 12;
    List<End> ends = job(size, Map.of());
    for (int step = 0; step < 2 * size; step++) {
      for (int rank = 0; rank < size; rank++) {
        if (rank != step % size) {
          ends.get(rank).board.dial(step % size);
          ends.get(step % size).board.dial(rank);
        }
      }
    }
    Connected[][] table = new Connected[size][size];
    for (int rank = 0; rank < size; rank++) {
      for (int i = 1; i < size; i++) {
        Connected connected = ends.get(rank).connected();
        table[rank][connected.rank()] = connected;
      }
    }
    for (int rank = 0; rank < size; rank++) {
      for (int peer = 0; peer < rank; peer++) {
        assertJoined(table[rank][peer], table[peer][rank]);
      }
    }
    assertThat(ends).allMatch(end -> end.board.next() == null);
  }

  @Test
  void aRankMaySendAndEndAsSoonAsItIsConnected() throws Exception {
    for (int round = 0; round < 100; round++) {
      List<End> ends = job(2, Map.of());
      End hasty = ends.get(round % 2);
      End other = ends.get(1 - round % 2);
      hasty.board.dial(1 - round % 2);
      if (round % 4 < 2) {
        other.board.dial(round % 2);
      }
      Connected connection = hasty.next(Connected.class);
      Wire.send(connection, "farewell");
      new TcpSocket(connection.descriptor()).close();
      hasty.board.close();
      other.board.dial(round % 2);
      Wire.assertReceives(other.connected(), "farewell");
      other.board.close();
    }
  }

  @Test
  void aDialWaitsForAPeerThatHasNotStarted() throws Exception {
    End early = wire.end(new Patience(1, 1, 100, 100, Wire.AGES, 1));
    End late = wire.end();
    early.start(0, early.address(), late.address()).board.dial(1);
    Thread.sleep(400);
    late.start(1, "never read", "never read");
    assertJoined(early.connected(), late.connected());
  }

  @Test
  void bothSocketsAreNonBlockingClosedOnExecAndKeptAlive() throws Exception {
    List<End> ends = job(2, Map.of());
    ends.get(0).board.dial(1);
    Connected first = ends.get(0).connected();
    Connected second = ends.get(1).connected();
    for (Connected connection : List.of(first, second)) {
      String info = Files.readString(Path.of("/proc/self/fdinfo/" + connection.descriptor()));
      assertThat(info).contains("flags:\t02004002");
      assertThat(SocketOptions.read(connection.descriptor()))
          .isEqualTo(new SocketOptions(true, true, 20));
    }
  }

  @Test
  void ipv6ConnectsWhereItIsChosen() throws Exception {
    assumeTrue(Site.here(InterfaceChoice.AUTO).has(ip("::1")), "this host has no IPv6");
    List<End> ends = job(2, Map.of("TUTTI_TCP_INTERFACE", "::1/128"));
    ends.get(1).board.dial(0);
    Connected connection = ends.get(0).connected();
    assertThat(connection.path()).isEqualTo("lo ::1 to ::1");
    assertJoined(connection, ends.get(1).connected());
  }

  @Test
  void aJobOnOneHostListensOnLoopbackOnly() throws Exception {
    End end = wire.end(Map.of());
    assertThat(Listing.parse(end.address()).entries()).isEmpty();
    assertThat(Files.readAllLines(Path.of("/proc/net/tcp")))
        .anyMatch(line -> line.contains("0100007F:%04X 00000000:0000 0A".formatted(end.port())));
  }

  @Test
  void ranksShareARangeOfPortsUntilItIsUsedUp() throws Exception {
    // Below the range from which the kernel picks ports for other programs.
    int low = 20_000 + (int) (ProcessHandle.current().pid() % 3000) * 3;
    Map<String, String> range = Map.of("TUTTI_TCP_PORTS", low + "-" + (low + 2));
    List<End> ends = job(3, range);
    assertThat(ends).map(End::port).containsExactlyInAnyOrder(low, low + 1, low + 2);
    assertThatIOException()
        .isThrownBy(() -> wire.end(range))
        .withMessageContainingAll("--tcp-ports", low + "-" + (low + 2), "widen");

    ends.get(0).board.dial(1);
    assertJoined(ends.get(0).connected(), ends.get(1).connected());
    ends.get(1).board.close();
    assertThat(wire.end(range).port())
        .as("a port with old connections")
        .isEqualTo(ends.get(1).port());
  }

  @Test
  void aChoiceThatMatchesNothingListsWhatTheHostHas() {
    assertThatIOException()
        .isThrownBy(() -> wire.end(Map.of("TUTTI_TCP_INTERFACE", "nosuch0")))
        .withMessageContainingAll("--tcp-interface", "\"nosuch0\"", "lo 127.0.0.1/8");
  }

  @Test
  void closingDropsWhatWasNotTakenAndWhatIsUnderWay() throws Exception {
    List<End> ends = job(2, Map.of());
    End closing = ends.get(0);
    var stranger = closing.call();
    ends.get(1).board.dial(0);
    Connected taken = ends.get(1).connected();
    closing.awaitOutcome();
    closing.board.close();
    closing.board.dial(1);
    assertThat(closing.board.next()).isNull();
    assertThat(Wire.rest(stranger)).isEmpty();
    assertThatIOException().isThrownBy(() -> Wire.assertReceives(taken, "x"));
    assertThatIOException().isThrownBy(closing::call);
  }

  @Test
  void aThreadThatBreaksDownFailsEveryDialRatherThanHang() throws Exception {
    End end = wire.end().start(0, "only one rank");
    end.board.dial(7);
    assertThat(end.unreachable()).contains("no more TCP connections");
    end.board.dial(8);
    assertThat(end.unreachable()).contains("no more TCP connections");
  }

  private List<End> job(int size, Map<String, String> variables) throws IOException {
    List<End> ends = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      ends.add(wire.end(variables));
    }
    for (int rank = 0; rank < size; rank++) {
      ends.get(rank).start(rank, ends.stream().map(End::address).toArray(String[]::new));
    }
    return ends;
  }
}
