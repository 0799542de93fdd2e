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

  static final int END = 8;

  /** Where data lies: at an offset in a buffer, or in the next message from a peer. */
  record Place(int buffer, long offset) {
    static final int INPUT = 0;
    static final int OUTPUT = 1;
    static final int SCRATCH = 2;

    /** The offset is the index in {@link Instruction#routes}. */
    static final int MESSAGE = 3;

    static final Place NOWHERE = new Place(SCRATCH, 0);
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
