package dev.tutti.cli.doctor;

import dev.tutti.TuttiException;
import dev.tutti.engine.Operation;
import dev.tutti.os.Host;
import dev.tutti.schedule.Layout;
import dev.tutti.settings.Settings;
import dev.tutti.startup.Startup;
import dev.tutti.team.Job;
import dev.tutti.team.Team;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What each rank of the doctor's job runs. It prints {@link Finding}s. */
final class DoctorRank {
  /** The argument that keeps a rank from joining. */
  static final String FACTS_ONLY = "facts";

  private static final int TAG = 0;

  private DoctorRank() {}

  public static void main(String[] arguments) throws IOException {
    String ucxLibrary = Settings.fromEnvironment().ucxLibrary();
    tell(new Finding.Facts(new Survey(Path.of("/sys")).facts(ucxLibrary)));
    if (List.of(arguments).contains(FACTS_ONLY)) {
      return;
    }
    try {
      Job job = Startup.joinOrThrow();
      tell(new Finding.Joined(job.world().rank(), Host.name()));
      greetPartners(job);
      job.close();
    } catch (TuttiException e) {
      tell(new Finding.Failed(String.valueOf(e.getMessage())));
      System.exit(1);
    }
  }

  /** The first rank of each host meets the others of its host, and the first of every other. */
  private static void greetPartners(Job job) throws IOException {
    Layout layout = job.world().layout();
    int rank = job.world().rank();
    List<Integer> local = new ArrayList<>();
    List<Integer> remote = new ArrayList<>();
    for (int peer = 0; peer < layout.size(); peer++) {
      boolean leads = layout.seatOf(rank) == 0;
      boolean peerLeads = layout.seatOf(peer) == 0;
      if (layout.hostOf(peer) == layout.hostOf(rank) && leads != peerLeads) {
        local.add(peer);
      } else if (peer != rank && leads && peerLeads) {
        remote.add(peer);
      }
    }
    // One failure ends the job, so the likeliest to work go first.
    greet(job, local);
    greet(job, remote);
  }

  /** All at once, so that a peer which swallows packets keeps no other from being reported. */
  private static void greet(Job job, List<Integer> peers) throws IOException {
    Team world = job.world();
    List<Operation> sends = new ArrayList<>();
    List<Operation> receives = new ArrayList<>();
    for (int peer : peers) {
      receives.add(world.messages().startReceive(new byte[1], 1, Byte.BYTES, peer, TAG));
      sends.add(world.messages().startSend(new byte[1], 1, Byte.BYTES, peer, TAG, false));
    }
    while (!receives.isEmpty()) {
      int done = Operation.poll(receives, true);
      receives.remove(done);
      int peer = peers.remove(done);
      if (world.rank() < peer) {
        tell(new Finding.Reached(world.rank(), peer, job.route(peer)));
      }
    }
    sends.forEach(Operation::await);
  }

  private static void tell(Finding finding) throws IOException {
    System.out.println(finding.line());
  }
}
