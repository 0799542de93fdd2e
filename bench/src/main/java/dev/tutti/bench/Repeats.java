package dev.tutti.bench;

/** How many calls a suite times at one size, and how many it makes before them. */
record Repeats(int timed, int untimed) {
  /** Above this size OSU makes fewer calls. */
  private static final long OSU_LARGE_BYTES = 8192;

  /** What the flags say, or else the defaults of OSU 7.4 and of nccl-tests 2.19. */
  static Repeats of(Experiment experiment, Load load) {
    Repeats defaults =
        switch (experiment.format()) {
          case OSU -> osu(experiment.benchmark(), load.bytes() > OSU_LARGE_BYTES);
          case NCCL -> new Repeats(20, 1);
          case TABLE, JSON -> new Repeats(0, 0);
        };
    return new Repeats(
        experiment.iterations().orElse(defaults.timed),
        experiment.warmups().orElse(defaults.untimed));
  }

  private static Repeats osu(Benchmark benchmark, boolean large) {
    return switch (benchmark) {
      case LATENCY -> large ? new Repeats(1000, 10) : new Repeats(10_000, 100);
      case BANDWIDTH -> large ? new Repeats(20, 2) : new Repeats(100, 10);
      default -> large ? new Repeats(100, 10) : new Repeats(1000, 100);
    };
  }
}
