package dev.tutti.transport.tcp;

/**
 * Flow control for one kind of message, in both directions: what this end may still send, and what
 * it may let the other end send again. No message takes more than half of the window, so a sender
 * that has run out is always owed enough to be told of it.
 */
final class Credit {
  private final int window;
  private int available;

  /** Bytes that have come and were not yet given back, and those of them that are done with. */
  private int held;

  private int owed;

  Credit(int window) {
    this.window = window;
    this.available = window;
  }

  boolean covers(long bytes) {
    return bytes <= available;
  }

  void spend(long bytes) {
    available -= (int) bytes;
  }

  /** Takes what the other end gives back. */
  void refill(int bytes) {
    Malformed.unless(bytes >= 0 && bytes <= window - available, "more credit than was spent");
    available += bytes;
  }

  /** Notes a message that has come. */
  void admit(long bytes) {
    Malformed.unless(bytes <= window - held, "more than its credit allows");
    held += (int) bytes;
  }

  /** Notes that a message is done with. Returns whether that is worth a packet of its own. */
  boolean release(long bytes) {
    owed += (int) bytes;
    return owed >= window / 2;
  }

  /** What the next packet gives back. */
  int repay() {
    int bytes = owed;
    held -= bytes;
    owed = 0;
    return bytes;
  }
}
