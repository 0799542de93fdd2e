package dev.tutti.cli.launch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.startup.LauncherProtocol.Roster;
import dev.tutti.startup.LauncherProtocol.Seat;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ranks that are children of this process, be it the launcher or an agent. */
final class LocalSite implements Site {
  /** How long ranks get for their shutdown hooks before they are killed. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Path socket;
  private final Redirect input;
  private final Consumer<News> job;
  private final Cores cores = Cores.allowed();
  private final Rendezvous rendezvous;
  private final List<RankProcess> ranks = new ArrayList<>();
  private @Nullable Assignment assignment;
  private List<List<Integer>> cpus = List.of();
  private Path folder = Path.of("").toAbsolutePath();
  private volatile boolean stopped;

  /**
   * Opens the site.
   *
   * @param input what rank 0 reads, if it runs here
   */
  LocalSite(Path socket, Redirect input, Consumer<News> job) throws IOException {
    this.socket = socket;
    this.input = input;
    this.job = job;
    this.rendezvous = new Rendezvous(socket, job);
    job.accept(new News.Opened(cores.count()));
  }

  @Override
  public void assign(Assignment assignment) {
    this.assignment = assignment;
    try {
      cpus = assignment.setup().binding().apply(cores, assignment.ranks().size());
      chooseFolder(assignment.setup());
      job.accept(new News.Ready());
    } catch (BadInputException e) {
      job.accept(new News.Failed(Ending.refused(e)));
    }
  }

  private void chooseFolder(RankSetup setup) {
    if (setup.folder().equals(folder) || Files.isDirectory(setup.folder())) {
      folder = setup.folder();
    } else if (setup.folderIsRequired()) {
      throw new BadInputException("the working directory " + setup.folder() + " is missing");
    } else {
      job.accept(new News.Notice(setup.folder() + " is missing, so ranks start in " + folder));
    }
  }

  @Override
  public void start() throws IOException {
    Assignment share = requireNonNull(assignment);
    RankSetup setup = share.setup();
    Map<Integer, Long> pids = new HashMap<>();
    for (int i = 0; i < share.ranks().size() && !stopped; i++) {
      int rank = share.ranks().get(i);
      String list = cpus.get(i).stream().map(String::valueOf).collect(joining(","));
      if (setup.reportsBindings()) {
        job.accept(new News.Notice("rank " + rank + " may run on CPUs " + list));
      }
      Seat seat = new Seat(rank, share.size(), share.spansHosts(), setup.wantsAccounts(), socket);
      ranks.add(RankProcess.start(seat, share, list, folder, input, job));
      Process process = ranks.getLast().process();
      pids.put(rank, process.pid());
      CompletableFuture<?> _ = process.onExit().thenRun(() -> onExit(rank, process.exitValue()));
    }
    rendezvous.serve(pids);
  }

  /** The standard input of the first rank here, which is a pipe only if that was asked for. */
  OutputStream firstInput() {
    return ranks.isEmpty()
        ? OutputStream.nullOutputStream()
        : ranks.getFirst().process().getOutputStream();
  }

  /** A rank that we have stopped is not the cause of anything. */
  private void onExit(int rank, int status) {
    if (!stopped) {
      job.accept(new News.Exited(rank, status));
    }
  }

  @Override
  public void admit(Roster roster) {
    rendezvous.admit(roster);
  }

  @Override
  public void stop() {
    stopped = true;
  }

  @Override
  public void awaitEnd() throws IOException, InterruptedException {
    try (rendezvous) {
      endRanks();
    }
    for (RankProcess rank : ranks) {
      rank.drain();
    }
  }

  /** Signals through handles, because {@link Process#destroy} would drop unread output. */
  private void endRanks() throws InterruptedException {
    List<ProcessHandle> doomed = new ArrayList<>();
    for (RankProcess rank : ranks) {
      if (rank.process().isAlive()) {
        doomed.add(rank.process().toHandle());
        doomed.addAll(rank.process().descendants().toList());
      }
    }
    doomed.forEach(ProcessHandle::destroy);
    long deadline = System.nanoTime() + GRACE.toNanos();
    for (RankProcess rank : ranks) {
      boolean _ = rank.process().waitFor(Duration.ofNanos(deadline - System.nanoTime()));
    }
    doomed.forEach(ProcessHandle::destroyForcibly);
    for (RankProcess rank : ranks) {
      rank.process().waitFor();
    }
  }
}
