package dev.tutti.transport;

/**
 * A way to reach ranks that share no memory with this one. Ranks are those of the whole job. Only
 * the thread that owns the engine calls it, and nothing but {@link #close} blocks.
 *
 * <p>A link that loses its peer does not fail the job: it says so in {@link Link#absence}, and a
 * caller that waits for that peer fails. Only a send to a rank that could never be reached, and
 * input that breaks the protocol, are failures by themselves.
 */
public interface Network extends AutoCloseable {
  /** What a network may ask of the rank that it serves. */
  interface Client {
    /** Ends the rank's sleep. Any thread may call it. */
    void wake();

    /** Asks for {@link Network#poll} to be called even if the program makes no further call. */
    void keepPolling();

    /** Fails the job, because of a peer's notice or of a fault found here. */
    void fail(String cause);
  }

  /** Opens the link to another rank. Called once for each. */
  Link connect(int rank);

  /** A rank that has turned to this one and may have no link yet, or {@link Transport#NOBODY}. */
  int nextCaller();

  /** Moves what can move on all links, and finds out which {@link Link#mayHaveFrames}. */
  void poll();

  /** A number that grows whenever anything moves. */
  long activity();

  /** Whether it holds something for a peer that only {@link #poll} will send. */
  boolean hasUnsent();

  /** Whether every message that counts as sent is safe from this process's exit, or is in vain. */
  boolean hasDelivered();

  /** A file descriptor that turns readable, after {@link #prepareToSleep}, when there is work. */
  int descriptor();

  /** Arms the {@link #descriptor}. Returns false if there is work already. */
  boolean prepareToSleep();

  /** Tells the peers of all open links, as far as it can without waiting, that the job failed. */
  void announce(String cause);

  /** Tells the peers of all open links that this rank starts no further send or receive. */
  void leave();

  /**
   * Frees everything. It first waits until every message that counts as sent is safe from this
   * process's exit, or its receiver is gone; after {@link #announce}, for a second at most.
   */
  @Override
  void close();
}
