package dev.tutti.bench;

import java.util.List;

/** How results are printed. A suite's format also brings its defaults and its way of timing. */
enum Format {
  TABLE,
  OSU,
  NCCL,
  JSON;

  static Format named(String name) {
    return Names.choose("--format", name, List.of(values()));
  }
}
