package dev.tutti;

import dev.tutti.TuttiException.Reason;
import dev.tutti.engine.Operation;
import java.util.List;

/**
 * A call that has started. Until it has finished, the program must not write the buffers that it
 * reads, nor touch those that it writes. It makes progress whether or not anyone waits for it,
 * except on a confined segment, which only its own thread may touch.
 */
public final class Request {
  private final Operation operation;

  Request(Operation operation) {
    this.operation = operation;
  }

  /** Waits until the call has finished. */
  public void await() {
    operation.await();
    throwIfTruncated();
  }

  /** Whether the call has finished. It does not wait. */
  public boolean test() {
    boolean finished = operation.test();
    if (finished) {
      throwIfTruncated();
    }
    return finished;
  }

  /** Waits for a receive, and says what it got. */
  public Status status() {
    operation.await();
    Status status = operation.status();
    if (status == null) {
      throw new TuttiException(Reason.STATE, "only a receive that got a message has a status");
    }
    return status;
  }

  /** Withdraws a send or a receive that no peer has seen yet, and returns whether that was so. */
  public boolean cancel() {
    return operation.cancel();
  }

  /** Waits until all the calls have finished. */
  public static void awaitAll(List<Request> requests) {
    requests.forEach(request -> request.operation.await());
    requests.forEach(Request::throwIfTruncated);
  }

  /** Waits until one of the calls has finished, and returns the lowest index of such a one. */
  public static int awaitAny(List<Request> requests) {
    if (requests.isEmpty()) {
      throw new TuttiException(Reason.ARGUMENT, "there is no request to wait for");
    }
    int index = Operation.poll(requests.stream().map(request -> request.operation).toList(), true);
    requests.get(index).throwIfTruncated();
    return index;
  }

  private void throwIfTruncated() {
    var _ = operation.status();
  }
}
