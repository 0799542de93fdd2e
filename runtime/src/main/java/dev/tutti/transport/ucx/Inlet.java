package dev.tutti.transport.ucx;

/**
 * Receives the messages of one tag into one place, one after another. The next receive is posted
 * only when it is asked for, which keeps that work out of the time between a message and its reply.
 */
final class Inlet {
  private static final long NEVER = -1;

  private final Worker worker;
  private final long tag;
  private final long address;
  private final long capacity;
  private long request;
  private boolean open;
  private boolean shut;

  /** The worker's activity when the open request was last found unfinished. */
  private long testedAt = NEVER;

  Inlet(Worker worker, long tag, long address, long capacity) {
    this.worker = worker;
    this.tag = tag;
    this.address = address;
    this.capacity = capacity;
  }

  /** Whether {@link #next} would be in vain until the worker has made progress. */
  boolean isDry() {
    return testedAt == worker.activity() || shut;
  }

  /** Receives nothing more. */
  void shut() {
    shut = true;
  }

  /**
   * Gives up the last message, and returns the status of the next. Once that is final, its length
   * is {@link Worker#receivedBytes}.
   */
  int next() {
    if (isDry()) {
      return Abi.IN_PROGRESS;
    }
    if (!open) {
      if (request != 0) {
        worker.free(request);
      }
      request = worker.receive(tag, address, capacity);
    }
    int status = worker.testReceive(request);
    open = status == Abi.IN_PROGRESS;
    testedAt = open ? worker.activity() : NEVER;
    return status;
  }
}
