package dev.tutti.bench;

import dev.tutti.bench.Census.Member;
import java.util.stream.IntStream;

/** Made-up jobs, whose heaps have no limit. */
public final class Censuses {
  private static final long FIRST_PID = 42;

  private Censuses() {}

  /** Deals ranks round machines such as "a=1024 b=512", whose memory is in MiB. */
  public static Census of(int ranks, String hosts) {
    String[] all = hosts.split(" ", -1);
    return new Census(
        IntStream.range(0, ranks).mapToObj(rank -> member(rank, all[rank % all.length])).toList());
  }

  private static Member member(int rank, String host) {
    String[] parts = host.split("=", -1);
    long bytes = Long.parseLong(parts[1]) << 20;
    return new Member(
        parts[0], parts[0], FIRST_PID + rank, bytes, bytes, Long.MAX_VALUE, Long.MAX_VALUE);
  }
}
