package dev.tutti.startup;

import static java.util.Objects.requireNonNull;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.engine.Engine;
import dev.tutti.memory.BlockPool;
import dev.tutti.memory.SegmentId;
import dev.tutti.memory.SharedHeap;
import dev.tutti.memory.SharedSegment;
import dev.tutti.os.Host;
import dev.tutti.settings.Settings;
import dev.tutti.team.Job;
import dev.tutti.transport.shm.ShmTransport;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Joins a job. */
public final class Startup {
  private Startup() {}

  /**
   * Joins the job that this process was launched for. With no launcher, it is a job of one rank.
   */
  public static Job join() {
    return join(ProcessBootstrap.fromEnvironment(), Settings.fromEnvironment());
  }

  /** Returns once every rank has joined. */
  public static Job join(Bootstrap bootstrap, Settings settings) {
    Job job = connect(bootstrap, settings);
    awaitOthers(job);
    return job;
  }

  /** No rank may exit before the others have mapped its memory. */
  static void awaitOthers(Job job) {
    job.world().collectives().barrier().execute();
  }

  static Job connect(Bootstrap bootstrap, Settings settings) {
    int rank = bootstrap.rank();
    int size = bootstrap.size();
    try (SharedSegment board = rank == 0 ? ShmTransport.createBoard(size) : null) {
      Card own = new Card(SharedHeap.id(), Host.allowedCpus(), board == null ? null : board.id());
      List<String> cards = bootstrap.allGather(own.encode());
      List<SegmentId> heaps = new ArrayList<>();
      BigInteger cpus = BigInteger.ZERO;
      for (String text : cards) {
        Card card = Card.parse(text);
        heaps.add(card.heap());
        cpus = cpus.or(card.cpus());
      }
      SegmentId boardId = requireNonNull(Card.parse(cards.getFirst()).board());
      BlockPool pool = new BlockPool();
      ShmTransport transport = new ShmTransport(rank, boardId, heaps, pool);
      Engine engine = new Engine(rank, size, transport, pool, size > cpus.bitCount());
      return new Job(engine, settings, bootstrap);
    } catch (IOException e) {
      throw new TuttiException(
          Reason.RESOURCE,
          "rank " + rank + " cannot share memory with the other ranks: " + e.getMessage(),
          e);
    }
  }
}
