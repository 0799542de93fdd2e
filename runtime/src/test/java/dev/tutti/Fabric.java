package dev.tutti;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.tutti.settings.Settings;
import dev.tutti.startup.ThreadJob;
import dev.tutti.transport.ucx.Ucx;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The transports. UCX takes its library and its lanes from the environment, as it does for users.
 */
enum Fabric {
  SHM("shm"),
  TCP("shm,tcp"),
  UCX("shm,ucx");

  private final String transports;

  Fabric(String transports) {
    this.transports = transports;
  }

  /** Runs ranks as threads, every two of which talk by this transport. */
  void run(int ranks, Tutti.Program program) {
    run(ranks, this == SHM ? Placement.ONE_HOST : Placement.APART, Map.of(), program);
  }

  /** Runs ranks as threads, which talk by this transport where they are on different hosts. */
  void run(int ranks, Placement placement, Map<String, String> variables, Tutti.Program program) {
    Map<String, String> all = new HashMap<>(System.getenv());
    all.putAll(variables);
    all.put("TUTTI_TRANSPORT", transports);
    Settings settings = Settings.of(all);
    if (this == UCX) {
      requireUcx(settings);
    }
    ThreadJob.run(
        ranks,
        rank -> "host" + placement.hostOf(rank),
        settings,
        job -> program.run(new Communicator(job.world(), false)));
  }

  private static void requireUcx(Settings settings) {
    try {
      Ucx.Survey _ = Ucx.survey(settings.ucxLibrary());
    } catch (IOException e) {
      if (Boolean.parseBoolean(System.getenv("CI"))) {
        throw new AssertionError("continuous integration must have UCX", e);
      }
      abort(e.getMessage());
    }
  }
}
