package dev.tutti.team;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.engine.Engine;
import dev.tutti.engine.Group;
import dev.tutti.settings.Settings;
import java.util.concurrent.atomic.AtomicInteger;

/** One rank's membership of a running job, from which all its communicators derive. */
public final class Job implements AutoCloseable {
  /** What a job needs of whoever started it. */
  public interface Starter extends AutoCloseable {
    /** Asks for the whole job to end with a status. Where ranks are processes, it never returns. */
    void abort(int status, String cause);

    /** Whether the user has asked for a report on the job. */
    default boolean wantsAccount() {
      return false;
    }

    /** Hands in this rank's part of the report, if one is wanted, just before it leaves. */
    default void account(String text) {}

    /** Says that this rank has left the job. */
    @Override
    void close();
  }

  private final Engine engine;
  private final Settings settings;
  private final Starter starter;
  private final AtomicInteger nextContext = new AtomicInteger(Group.CONTEXTS);
  private final Team world;

  public Job(Engine engine, Settings settings, Starter starter) {
    this.engine = engine;
    this.settings = settings;
    this.starter = starter;
    this.world = new Team(this, Group.world(engine.rank(), engine.size()));
  }

  /** The communicator of all ranks. */
  public Team world() {
    return world;
  }

  /** A new communicator of this rank alone. */
  public Team self() {
    int[] jobRanks = {engine.rank()};
    return new Team(this, new Group(0, jobRanks, new int[] {newContext()}, (short) 0));
  }

  public Settings settings() {
    return settings;
  }

  /** Ends the job on every rank. Where ranks are threads it returns, with an exception to throw. */
  public TuttiException abort(int status, String cause) {
    starter.abort(status, cause);
    fail(cause);
    return new TuttiException(Reason.JOB_FAILED, cause);
  }

  /** Makes every rank throw when it next waits. Any thread may call it. */
  public void fail(String cause) {
    engine.abort(cause);
  }

  /** Leaves the job. It does not wait for the other ranks to do so. */
  @Override
  public void close() {
    try (starter) {
      engine.close();
    }
  }

  Engine engine() {
    return engine;
  }

  int newContext() {
    return nextContext.getAndAdd(Group.CONTEXTS);
  }
}
