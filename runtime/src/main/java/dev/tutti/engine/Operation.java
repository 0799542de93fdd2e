package dev.tutti.engine;

import dev.tutti.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a rank has started and that finishes later. The methods that a request offers,
 * from {@link #status} to {@link #poll}, take ownership of the engine themselves. All others need
 * it.
 */
public abstract class Operation {
  protected final Engine engine;

  /** Whether it is in the engine's list of active operations. */
  boolean listed;

  private boolean claimed;

  protected Operation(Engine engine) {
    this.engine = engine;
  }

  /** Reserves a reusable operation for one blocking call, unless another thread's call has it. */
  public final boolean claim() {
    boolean free = !claimed;
    claimed = true;
    return free;
  }

  public final void unclaim() {
    claimed = false;
  }

  /** Does what can be done without waiting, and returns {@link #isDone}. */
  protected abstract boolean advance();

  protected abstract boolean isDone();

  /** Whether this thread may touch the operation's buffers. */
  protected abstract boolean isAccessible();

  /** The peer that it cannot go on without, or null if there is no single one. */
  protected abstract @Nullable Peer awaitedPeer();

  /** Lets a started operation go on while its caller waits for something else. */
  public final void accompany() {
    try {
      if (!advance()) {
        engine.activate(this);
      }
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    }
  }

  /** Lets the call return, and leaves the rest to later calls and the service thread. */
  public final void leave() {
    accompany();
    if (!isDone()) {
      engine.leaveUnattended();
    }
  }

  /** What a finished receive got; null for anything else. Throws if the message was truncated. */
  public @Nullable Status status() {
    return null;
  }

  /** Withdraws an operation that no peer knows of yet, and returns whether that was so. */
  public boolean cancel() {
    return false;
  }

  /** Says that nobody will wait for this. A send is then delivered before the rank leaves. */
  public void detach() {}

  /** Moves the engine on without waiting, and returns whether this has finished. */
  public final boolean test() {
    return poll(List.of(this), false) == 0;
  }

  /** Waits until this has finished. */
  public final void await() {
    engine.enter();
    try {
      for (int idle = 0; !isFinished(); ) {
        idle = engine.pause(idle, isAccessible() ? this : null);
      }
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    } finally {
      engine.exit();
    }
  }

  /**
   * The index of the first finished operation. If there is none, it waits for one or returns -1.
   *
   * @param operations at least one, all of one rank
   */
  public static int poll(List<? extends Operation> operations, boolean wait) {
    Engine engine = operations.getFirst().engine;
    engine.enter();
    try {
      engine.progress();
      for (int idle = 0; ; idle = engine.pause(idle, null)) {
        for (int i = 0; i < operations.size(); i++) {
          Operation operation = operations.get(i);
          if (operation.isFinished()) {
            return i;
          }
        }
        if (!wait) {
          engine.checkFailure();
          return -1;
        }
      }
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    } finally {
      engine.exit();
    }
  }

  private boolean isFinished() {
    return isDone() || (isAccessible() && advance());
  }
}
