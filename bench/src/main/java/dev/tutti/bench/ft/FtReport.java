package dev.tutti.bench.ft;

/** Prints a run as it goes. Every rank has one, and all but the root's print to nowhere. */
sealed interface FtReport permits NpbReport, FtJsonReport {
  default void begin() {}

  /** The untimed part is over. */
  default void initialised(double seconds) {}

  /** Steps count from 1. */
  default void stepped(int step, Checksum checksum) {}

  void end(Outcome outcome);
}
