package dev.tutti.cli.launch;

import dev.tutti.settings.Settings;
import dev.tutti.startup.LauncherProtocol;
import dev.tutti.startup.LauncherProtocol.Abort;
import dev.tutti.startup.LauncherProtocol.Join;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's end of {@link LauncherProtocol}: it gathers the ranks' cards, and hears aborts.
 */
final class Rendezvous implements AutoCloseable {
  private final ServerSocketChannel server;
  private final int size;
  private final Consumer<Ending> end;
  private final Map<Integer, String> cards = new TreeMap<>();

  /** Everyone's cards, or none if the job ended first. */
  private final CompletableFuture<List<String>> gathered = new CompletableFuture<>();

  /** A rank that will never join. */
  private @Nullable Integer absent;

  /** Listens, so that ranks can connect at once, but answers only after {@link #serve}. */
  Rendezvous(Path socket, int size, Consumer<Ending> end) throws IOException {
    this.size = size;
    this.end = end;
    this.server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(socket), size);
  }

  /** Starts to answer the processes with these ids, by rank. */
  void serve(List<Long> pids) {
    Thread.ofPlatform().daemon().name("tutti-rendezvous").start(() -> accept(pids));
  }

  /** Notes that a rank has exited without a fault of its own. */
  synchronized void exited(int rank) {
    if (absent == null && !cards.containsKey(rank)) {
      absent = rank;
      endIfHopeless();
    }
  }

  private void accept(List<Long> pids) {
    try {
      while (true) {
        SocketChannel channel = server.accept();
        Thread.ofPlatform().daemon().name("tutti-request").start(() -> answer(channel, pids));
      }
    } catch (IOException e) {
      if (server.isOpen()) {
        end.accept(Ending.launcherFailed(e));
      }
    }
  }

  private void answer(SocketChannel channel, List<Long> pids) {
    try (channel) {
      LauncherProtocol protocol = new LauncherProtocol(channel);
      switch (protocol.readRequest()) {
        case Abort(int status, String cause) -> end.accept(new Ending(status, cause));
        case Join join -> {
          Optional<String> objection = enrol(join, pids);
          if (objection.isPresent()) {
            protocol.refuse(objection.get());
          } else if (!gathered.join().isEmpty()) {
            protocol.admit(gathered.join());
          }
        }
      }
    } catch (IOException rankIsGone) {
      // Its exit status says more than this does.
    }
  }

  private synchronized Optional<String> enrol(Join join, List<Long> pids) {
    int rank = join.rank();
    if (pids.indexOf(join.pid()) != rank) {
      return Optional.of(
          "process %d is not rank %d, but inherited its %s: start it without that variable"
              .formatted(join.pid(), rank, Settings.LAUNCHER_VARIABLE));
    }
    if (cards.putIfAbsent(rank, join.card()) != null) {
      return Optional.of("rank " + rank + " has already joined: a process joins its job only once");
    }
    if (cards.size() == size) {
      gathered.complete(List.copyOf(cards.values()));
    }
    endIfHopeless();
    return Optional.empty();
  }

  private void endIfHopeless() {
    if (absent != null && !cards.isEmpty()) {
      end.accept(Ending.neverJoined(absent));
    }
  }

  @Override
  public void close() throws IOException {
    gathered.complete(List.of());
    server.close();
  }
}
