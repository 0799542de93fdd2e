package dev.tutti.startup;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.settings.Settings;
import dev.tutti.startup.LauncherProtocol.Abort;
import dev.tutti.startup.LauncherProtocol.Account;
import dev.tutti.startup.LauncherProtocol.Join;
import dev.tutti.startup.LauncherProtocol.Roster;
import dev.tutti.startup.LauncherProtocol.Seat;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A process that {@code tutti run} started. */
final class LaunchedRank extends ProcessBootstrap {
  private final Seat seat;
  private byte @Nullable [] secret;

  LaunchedRank(Seat seat) {
    this.seat = seat;
  }

  @Override
  public int rank() {
    return seat.rank();
  }

  @Override
  public int size() {
    return seat.size();
  }

  @Override
  public boolean spansHosts() {
    return seat.spansHosts();
  }

  @Override
  public byte[] secret() {
    return Objects.requireNonNull(secret, "the secret comes with the cards").clone();
  }

  @Override
  public boolean wantsAccount() {
    return seat.wantsAccount();
  }

  @Override
  public void account(String text) {
    // A pending interrupt would close the channel.
    boolean interrupted = Thread.interrupted();
    try (SocketChannel channel = connect()) {
      new LauncherProtocol(channel).ask(new Account(rank(), text));
    } catch (IOException launcherIsGone) {
      // Nobody is left to print the report.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public List<String> allGather(String card) {
    try (SocketChannel channel = connect()) {
      long pid = ProcessHandle.current().pid();
      Roster roster = new LauncherProtocol(channel).ask(new Join(rank(), pid, card));
      secret = roster.secret();
      return roster.cards();
    } catch (IOException e) {
      throw new TuttiException(
          Reason.JOB_FAILED,
          "rank %d cannot join: the launcher that %s names does not answer at %s"
              .formatted(rank(), Settings.LAUNCHER_VARIABLE, seat.socket()),
          e);
    }
  }

  @Override
  void announce(int exitStatus, String cause) {
    // A pending interrupt would close the channel.
    boolean _ = Thread.interrupted();
    try (SocketChannel channel = connect()) {
      new LauncherProtocol(channel).ask(new Abort(exitStatus, cause));
    } catch (IOException launcherIsGone) {
      System.err.println("tutti: " + cause);
    }
  }

  private SocketChannel connect() throws IOException {
    return SocketChannel.open(UnixDomainSocketAddress.of(seat.socket()));
  }
}
