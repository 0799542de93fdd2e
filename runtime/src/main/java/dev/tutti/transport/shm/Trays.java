package dev.tutti.transport.shm;

/**
 * One rank's account of the two payload buffers that it and a peer pass back and forth. Whoever has
 * read a message from a tray holds it, and sends its next message in it.
 *
 * <p>Reading a line that another core has just written moves it to the reader's cache for good. So
 * the answer is written with no trip between the cores, where a buffer that always belongs to one
 * sender takes two. Traffic that flows one way finds no tray after the first, and needs none.
 */
final class Trays {
  static final int COUNT = 2;
  static final int NONE = -1;

  /**
   * What one rank's messages to all its peers at once may take, to stay in a second-level cache.
   */
  private static final int BUDGET_BYTES = 512 << 10;

  private static final int MIN_BYTES = 8 << 10;

  private final long address;
  private final int bytes;

  /** The trays held, the most recently read one first. */
  private int first;

  private int second = NONE;

  Trays(Board board, int rank, int peer) {
    this.address = board.trays(rank, peer);
    this.bytes = bytes(board.ranks());
    this.first = rank <= peer ? 0 : 1;
  }

  /** The size of one tray. */
  static int bytes(int ranks) {
    return Math.max(MIN_BYTES, Integer.highestOneBit(BUDGET_BYTES / Math.max(2, ranks)));
  }

  /** Gives up a tray for a message, or returns {@link #NONE}. */
  int take(long messageBytes) {
    int tray = first;
    if (tray == NONE || messageBytes > bytes) {
      return NONE;
    }
    first = second;
    second = NONE;
    return tray;
  }

  /** Holds a tray whose message has been read. */
  void hold(int tray) {
    second = first;
    first = tray;
  }

  long address(int tray) {
    return address + (long) tray * bytes;
  }
}
