package dev.tutti.transport.tcp;

/**
 * The sizes on which both ends of a connection agree. They shrink as a job grows, so that a rank
 * that talks to all others holds about as much as one that talks to a few.
 *
 * @param inboxBytes the buffer that headers and short messages are read into
 * @param pushWindow how many bytes of pushed messages a receiver may have to hold
 */
record Limits(int inboxBytes, int pushWindow) {
  private static final int INBOX_BUDGET = 4 << 20;

  /** Leaves 4 KiB for a short message, as shared memory does. */
  private static final int MIN_INBOX_BYTES = 16 << 10;

  private static final int MAX_INBOX_BYTES = 128 << 10;
  private static final int PUSH_BUDGET = 16 << 20;
  private static final int MIN_PUSH_WINDOW = 256 << 10;

  /** A round trip costs a longer message than half of this next to nothing. */
  private static final int MAX_PUSH_WINDOW = 2 << 20;

  static Limits of(int ranks) {
    return new Limits(
        Math.clamp(Integer.highestOneBit(INBOX_BUDGET / ranks), MIN_INBOX_BYTES, MAX_INBOX_BYTES),
        Math.clamp(Integer.highestOneBit(PUSH_BUDGET / ranks), MIN_PUSH_WINDOW, MAX_PUSH_WINDOW));
  }

  /** The longest short message. */
  int shortBytes() {
    return inboxBytes / 4;
  }

  /** How many bytes of short messages, with their headers, may be on their way. */
  int shortWindow() {
    return 2 * inboxBytes;
  }

  /** The longest pushed message. */
  int pushBytes() {
    return pushWindow / 2;
  }
}
