package dev.tutti.cli.launch;

/** What a {@link Site} tells its job, from any thread. */
sealed interface News {
  /** The host has answered, and has so many physical cores for ranks. */
  record Opened(int cores) implements News {}

  /** The host can start the ranks that it was assigned. */
  record Ready() implements News {}

  /** A line for the user. */
  record Notice(String text) implements News {}

  /** What a rank wrote to standard output or standard error, in whole lines. */
  @SuppressWarnings("ArrayRecordComponent") // It is handed on, and never compared.
  record Output(int rank, boolean isError, byte[] lines) implements News {}

  /** A rank waits for the others' cards. */
  record Joined(int rank, String card) implements News {}

  /** A rank's part of the report. */
  record Accounted(int rank, String text) implements News {}

  record Exited(int rank, int status) implements News {}

  /** The job must end. */
  record Failed(Ending ending) implements News {}
}
