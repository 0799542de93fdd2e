package dev.tutti.startup;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.engine.Engine;
import dev.tutti.memory.BlockPool;
import dev.tutti.settings.Settings;
import dev.tutti.team.Job;
import dev.tutti.transport.route.Router;
import java.io.IOException;
import java.util.List;

/** Joins a job. */
public final class Startup {
  private static final int BAD_USAGE = 2;

  private Startup() {}

  /**
   * Joins the job that this process was launched for. With no launcher, it is a job of one rank.
   */
  public static Job join() {
    Bootstrap bootstrap = ProcessBootstrap.fromEnvironment();
    try {
      Job job = join(bootstrap, Settings.fromEnvironment());
      job.flushAtExit();
      return job;
    } catch (TuttiException e) {
      if (e.reason() == Reason.SETTING && bootstrap instanceof LaunchedRank) {
        // The launcher could not check this for another host. It says so once, as if it had.
        bootstrap.abort(BAD_USAGE, String.valueOf(e.getMessage()));
      }
      throw e;
    }
  }

  /** As {@link #join()}, for a program that reports every failure itself. */
  public static Job joinOrThrow() {
    return join(ProcessBootstrap.fromEnvironment(), Settings.fromEnvironment());
  }

  /** Returns once every rank has given its card, and those of this host have mapped its memory. */
  public static Job join(Bootstrap bootstrap, Settings settings) {
    int rank = bootstrap.rank();
    BlockPool pool = new BlockPool();
    try (Wiring wiring = new Wiring(bootstrap, settings, pool)) {
      Roster roster = Roster.parse(bootstrap.allGather(wiring.open().encode()));
      Router router = wiring.connect(roster);
      if (rank == 0) {
        warn(new SlowRoutes(roster, settings.transports(), System.getenv()).warnings());
      }
      Engine engine = new Engine(rank, bootstrap.size(), router, pool, roster.isCrowded(rank));
      Job job = new Job(engine, roster.geography(), settings, bootstrap);
      bootstrap.enlist(job);
      try {
        job.meet(roster.reachedBy(rank, Way.SHM));
      } catch (TuttiException e) {
        job.close();
        throw e;
      }
      return job;
    } catch (IOException e) {
      throw new TuttiException(
          Reason.RESOURCE,
          "rank " + rank + " on " + bootstrap.host() + " cannot start: " + e.getMessage(),
          e);
    }
  }

  private static void warn(List<String> warnings) {
    for (String warning : warnings) {
      System.err.println("tutti: warning: " + warning);
    }
  }
}
