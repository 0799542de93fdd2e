package dev.tutti.plan;

import dev.tutti.transport.Help;

/**
 * One step of a {@link Plan}, in bytes. It is one final class and not a sealed family, so that the
 * interpreter's dispatch is a jump on a number.
 */
final class Instruction {
  /** Starts to send {@link #from}; if that is private, {@link #to} instead. */
  static final int SEND = 0;

  /** Receives into {@link #to}. */
  static final int RECEIVE = 1;

  static final int COPY = 2;

  /**
   * Combines {@link #number} elements of the {@link #operands} into {@link #to}, reading peers'
   * messages where they lie.
   */
  static final int REDUCE = 3;

  /** Waits until at most {@link #number} sends are unfinished. */
  static final int AWAIT_SENDS = 4;

  /**
   * Moves on by a slice, and jumps to {@link #target} until it has come by {@link #number} times.
   */
  static final int REPEAT = 5;

  /** Copies {@link #from} to {@link #to} if it is private, so that several peers read one copy. */
  static final int STAGE = 6;

  /** As {@link #SEND}, and {@link #from} may be overwritten as soon as it has started. */
  static final int SEND_COPY = 7;

  /** Starts to send the exact partial sum {@link #from}. */
  static final int SEND_PARTIAL = 8;

  /** As {@link #REDUCE}, where an operand or the result is an exact partial sum. */
  static final int SUM = 9;

  /** Starts the other {@link Strands}, of {@link #number} in all. */
  static final int FORK = 10;

  /** Jumps to {@link #target} unless this slice is this strand's, of {@link #number} strands. */
  static final int TAKE_TURN = 11;

  /** Waits for the other strands. */
  static final int JOIN = 12;

  static final int END = 13;

  /**
   * Where data lies: at an offset in a buffer, in the next message from a peer, or in an exact
   * partial sum.
   *
   * @param index the place of a message in {@link Instruction#routes}, or the number of a partial
   */
  record Place(int buffer, long offset, int index) {
    static final int INPUT = 0;
    static final int OUTPUT = 1;
    static final int SCRATCH = 2;
    static final int MESSAGE = 3;
    static final int PARTIAL = 4;

    static final Place NOWHERE = new Place(SCRATCH, 0);

    Place(int buffer, long offset) {
      this(buffer, offset, 0);
    }
  }

  final int opcode;
  long bytes;
  Place from = Place.NOWHERE;
  Place to = Place.NOWHERE;
  Place[] operands = {};

  /** The peer of a send or a receive; the senders of a reduction. */
  Route[] routes = {};

  Help help = Help.NONE;
  long number;
  int target;

  Instruction(int opcode) {
    this.opcode = opcode;
  }
}
