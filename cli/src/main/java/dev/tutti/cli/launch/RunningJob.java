package dev.tutti.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.startup.LauncherProtocol.Seat;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The life of one job: its ranks start, the first thing to go wrong ends them all. */
final class RunningJob {
  /** How long ranks get for their shutdown hooks before they are killed. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final JobLayout layout;
  private final Outlet out;
  private final Outlet err;
  private final List<RankProcess> ranks = new ArrayList<>();
  private final AtomicReference<@Nullable Ending> firstFault = new AtomicReference<>();
  private final CountDownLatch over = new CountDownLatch(1);
  private volatile boolean interrupted;
  private int exited;

  RunningJob(JobLayout layout) throws IOException {
    this.layout = layout;
    this.out = outlet(FileDescriptor.out);
    // Under 2>&1, and on a terminal, the two streams could tear each other's lines.
    boolean merged = Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
    this.err = merged ? out : outlet(FileDescriptor.err);
  }

  /** Returns the job's exit status, once no rank is left and all their output is out. */
  int run(Program program, Path socket) throws IOException, InterruptedException {
    try (Rendezvous rendezvous = new Rendezvous(socket, layout.size(), this::end)) {
      try {
        for (int rank = 0; rank < layout.size() && over.getCount() > 0; rank++) {
          Seat seat = new Seat(rank, layout.size(), socket);
          ranks.add(RankProcess.start(seat, layout, program, out, err));
          watch(rank, ranks.getLast().process(), rendezvous);
        }
        rendezvous.serve(ranks.stream().map(rank -> rank.process().pid()).toList());
        over.await();
      } finally {
        stopRanks();
      }
    }
    for (RankProcess rank : ranks) {
      rank.drain();
    }
    // Ctrl-C reaches the ranks too, and one of them may have died before we heard of it.
    Ending ending = interrupted ? Ending.INTERRUPTED : firstFault.get();
    if (ending == null) {
      return 0;
    }
    err.write(this, ("tutti: " + ending.cause() + "\n").getBytes(UTF_8));
    return ending.status();
  }

  /** Ends the job because the launcher got a signal. Any thread may call it. */
  void interrupt() {
    interrupted = true;
    over.countDown();
  }

  private Outlet outlet(FileDescriptor descriptor) {
    return new Outlet(new FileOutputStream(descriptor), e -> end(Ending.outputLost(e)));
  }

  private void end(Ending ending) {
    firstFault.compareAndSet(null, ending);
    over.countDown();
  }

  private void watch(int rank, Process process, Rendezvous rendezvous) {
    CompletableFuture<?> _ =
        process.onExit().thenRun(() -> onExit(rank, process.exitValue(), rendezvous));
  }

  private synchronized void onExit(int rank, int status, Rendezvous rendezvous) {
    if (status != 0) {
      end(Ending.failed(rank, status));
      return;
    }
    rendezvous.exited(rank);
    if (++exited == layout.size()) {
      over.countDown();
    }
  }

  /** Signals through handles, because {@link Process#destroy} would drop unread output. */
  private void stopRanks() throws InterruptedException {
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
