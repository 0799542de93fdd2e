package dev.tutti.cli.launch;

import dev.tutti.settings.Settings;
import dev.tutti.startup.LauncherProtocol;
import dev.tutti.startup.LauncherProtocol.Abort;
import dev.tutti.startup.LauncherProtocol.Account;
import dev.tutti.startup.LauncherProtocol.Join;
import dev.tutti.startup.LauncherProtocol.Roster;
import dev.tutti.startup.ThreadJob;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The other end of {@link LauncherProtocol} for one host's ranks, whose requests become news. */
final class Rendezvous implements AutoCloseable {
  private final ServerSocketChannel server;
  private final Consumer<News> job;
  private final Set<Integer> joined = ConcurrentHashMap.newKeySet();

  /** Empty if the job ended before all ranks had joined. */
  private final CompletableFuture<Optional<Roster>> roster = new CompletableFuture<>();

  /** Listens, so that ranks can connect at once, but answers only after {@link #serve}. */
  Rendezvous(Path socket, Consumer<News> job) throws IOException {
    this.job = job;
    this.server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(socket), ThreadJob.MAX_RANKS);
  }

  /** Starts to answer the processes with these ids, by rank. */
  void serve(Map<Integer, Long> pids) {
    Thread.ofPlatform().daemon().name("tutti-rendezvous").start(() -> accept(pids));
  }

  /** Answers the ranks that wait to join. */
  void admit(Roster all) {
    roster.complete(Optional.of(all));
  }

  private void accept(Map<Integer, Long> pids) {
    try {
      while (true) {
        SocketChannel channel = server.accept();
        Thread.ofPlatform().daemon().name("tutti-request").start(() -> answer(channel, pids));
      }
    } catch (IOException e) {
      if (server.isOpen()) {
        job.accept(new News.Failed(Ending.launcherFailed(e)));
      }
    }
  }

  private void answer(SocketChannel channel, Map<Integer, Long> pids) {
    try (channel) {
      LauncherProtocol protocol = new LauncherProtocol(channel);
      switch (protocol.readRequest()) {
        case Abort(int status, String cause) ->
            job.accept(new News.Failed(new Ending(status, cause)));
        case Account(int rank, String text) -> job.accept(new News.Accounted(rank, text));
        case Join join -> enrol(join, protocol, pids);
      }
    } catch (IOException rankIsGone) {
      // Its exit status says more than this does.
    }
  }

  private void enrol(Join join, LauncherProtocol protocol, Map<Integer, Long> pids)
      throws IOException {
    int rank = join.rank();
    if (!Objects.equals(pids.get(rank), join.pid())) {
      protocol.refuse(
          "process %d is not rank %d, but inherited its %s: start it without that variable"
              .formatted(join.pid(), rank, Settings.LAUNCHER_VARIABLE));
    } else if (!joined.add(rank)) {
      protocol.refuse("rank " + rank + " has already joined: a process joins its job only once");
    } else {
      job.accept(new News.Joined(rank, join.card()));
      if (roster.join().isPresent()) {
        protocol.admit(roster.join().get());
      }
    }
  }

  @Override
  public void close() throws IOException {
    roster.complete(Optional.empty());
    server.close();
  }
}
