package dev.tutti.bench;

/** Where the data lies. */
enum BufferKind {
  /** Memory from {@link dev.tutti.Tutti#allocate}. */
  LIBRARY("library buffers"),
  ARRAYS("plain arrays");

  final String description;

  BufferKind(String description) {
    this.description = description;
  }
}
