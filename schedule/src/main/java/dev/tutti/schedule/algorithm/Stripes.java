package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Layout;
import dev.tutti.schedule.Region;

/**
 * Shares a vector out among the ranks of all hosts, even or not. It is cut into as many stripes as
 * the fullest host has ranks, and each stripe into one cell for each host. On every host, each rank
 * carries a run of stripes, and owns that host's cell in each. So each host owns 1/H of the vector,
 * and what a rank carries is one slice.
 *
 * <pre>
 * stripe            |   0   |   1   |   2   |
 * cell of host      | 0 | 1 | 0 | 1 | 0 | 1 |
 * seat, on 3 ranks  |   0   |   1   |   2   |
 * seat, on 2 ranks  |       0       |   1   |
 * </pre>
 */
record Stripes(Layout layout) {
  int count() {
    return layout.mostRanks();
  }

  /** The first stripe of a seat. The seat after the last gives {@link #count}. */
  int first(int host, int seat) {
    return (int) Math.ceilDiv((long) seat * count(), layout.ranksOn(host));
  }

  /** The rank that carries a stripe on a host, and owns that host's cell of it. */
  int carrier(int host, int stripe) {
    return layout.rankAt(host, (int) ((long) stripe * layout.ranksOn(host) / count()));
  }

  Region cell(Region vector, int stripe, int host) {
    return vector.part(stripe * layout.hosts() + host, count() * layout.hosts());
  }

  /** All the stripes of a seat. */
  Region slice(Region vector, int host, int seat) {
    int hosts = layout.hosts();
    return vector.parts(first(host, seat) * hosts, first(host, seat + 1) * hosts, count() * hosts);
  }
}
