package dev.tutti.transport.dial;

import dev.tutti.os.PollSet;
import dev.tutti.os.TcpSocket;
import dev.tutti.settings.PortRange;
import dev.tutti.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One rank's TCP connections, until each is authenticated. Both ranks of a pair get one {@link
 * Connected}, for the same connection, whichever of them dialled. Any thread may call this.
 */
public final class Switchboard implements AutoCloseable {
  /** What became of a pair. */
  public sealed interface Outcome {}

  /**
   * The pair's connection.
   *
   * @param descriptor a socket that is non-blocking, closed on exec, undelayed and kept alive. No
   *     byte past the handshake has been read. Whoever takes this outcome closes it
   * @param path such as {@code eth0 10.0.0.1 to 10.0.0.2}
   */
  public record Connected(int rank, int descriptor, String path) implements Outcome {}

  /**
   * A dial that has failed. That rank's own dial may still connect the pair later.
   *
   * @param why some lines: what became of each address, and the remedy
   */
  public record Unreachable(int rank, String why) implements Outcome {}

  private final Site site;
  private final Patience patience;
  private final TcpSocket listener;
  private final String address;
  private final PollSet pollSet;
  private final Outcomes outcomes = new Outcomes();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile boolean closed;

  // Guarded by this.
  private final BitSet dialled = new BitSet();
  private final List<Integer> requests = new ArrayList<>();
  private @Nullable Runnable onOutcome;
  private @Nullable Throwable breakdown;

  Switchboard(Site site, PortRange ports, boolean beyondLoopback, Patience patience)
      throws IOException {
    site.checkChoice(beyondLoopback);
    this.site = site;
    this.patience = patience;
    listener = Listener.open(site, ports, beyondLoopback);
    try {
      address = Listing.of(site, listener.localPort(), beyondLoopback).toString();
      pollSet = new PollSet();
    } catch (IOException e) {
      listener.close();
      throw e;
    }
  }

  /**
   * Opens this rank's port. The kernel holds whoever dials it until {@link #start}.
   *
   * @param beyondLoopback whether some rank may be on another host
   * @throws IOException with a message for the user, as when the settings do not fit this host
   */
  public static Switchboard listen(Settings settings, boolean beyondLoopback) throws IOException {
    Site site = Site.here(settings.tcpInterfaces());
    return new Switchboard(site, settings.tcpPorts(), beyondLoopback, Patience.DEFAULT);
  }

  /** One word for this rank's card, which tells other ranks how to reach it. */
  public String address() {
    return address;
  }

  /**
   * Starts the thread that dials and answers.
   *
   * @param addresses each rank's {@link #address}; one is read only when that rank is dialled
   * @param onOutcome runs on that thread after each outcome is queued, and must not block or close
   */
  public synchronized void start(
      int rank, List<String> addresses, byte[] secret, Runnable onOutcome) {
    if (closed || this.onOutcome != null) {
      throw new IllegalStateException("a switchboard starts once, before it is closed");
    }
    byte[] key = secret.clone();
    Thread.ofPlatform().daemon().name("tutti-dial").start(() -> serve(rank, addresses, key));
    this.onOutcome = onOutcome;
  }

  /** Asks for a connection to another rank, without blocking. Only the first call counts. */
  public void dial(int rank) {
    Throwable broken;
    synchronized (this) {
      if (dialled.get(rank)) {
        return;
      }
      dialled.set(rank);
      requests.add(rank);
      broken = breakdown;
    }
    if (broken == null) {
      pollSet.wake();
    } else {
      reportBreakdown(rank, broken);
    }
  }

  /** The next outcome, or null. With none waiting, this is one volatile read. */
  public @Nullable Outcome next() {
    return outcomes.next();
  }

  /** Stops the thread, and closes every connection that was not taken. */
  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      if (onOutcome == null) {
        listener.close();
        stopped.complete(null);
      }
    }
    pollSet.wake();
    stopped.join();
    pollSet.close();
    outcomes.discard();
  }

  private void serve(int rank, List<String> addresses, byte[] secret) {
    Exchange exchange = null;
    try {
      Credentials credentials = new Credentials(rank, addresses.size(), secret);
      // Loads what a handshake needs, while the rank is still starting.
      credentials.hello(rank);
      exchange = new Exchange(site, listener, credentials, patience, this::report);
      while (!closed) {
        for (int peer : takeRequests()) {
          exchange.dial(peer, addresses.get(peer));
        }
        exchange.turn(pollSet);
      }
    } catch (IOException | RuntimeException | Error e) {
      // Even out of memory, a rank that waits for a connection must not hang.
      for (int peer : breakDown(e)) {
        if (exchange == null || !exchange.isConnected(peer)) {
          reportBreakdown(peer, e);
        }
      }
    } finally {
      try {
        listener.close();
        if (exchange != null) {
          exchange.dropAll();
        }
      } finally {
        stopped.complete(null);
      }
    }
  }

  private synchronized List<Integer> takeRequests() {
    List<Integer> taken = List.copyOf(requests);
    requests.clear();
    return taken;
  }

  /** Returns the ranks that were dialled so far. */
  private synchronized int[] breakDown(Throwable cause) {
    breakdown = cause;
    return dialled.stream().toArray();
  }

  private void reportBreakdown(int peer, Throwable cause) {
    report(new Unreachable(peer, "this rank can open no more TCP connections: " + cause));
  }

  private void report(Outcome outcome) {
    outcomes.add(outcome);
    callback().run();
  }

  private synchronized Runnable callback() {
    return Objects.requireNonNull(onOutcome);
  }
}
