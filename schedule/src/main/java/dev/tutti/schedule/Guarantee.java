package dev.tutti.schedule;

/** How an algorithm lets operands meet, and so which {@link Order} a reduction may demand of it. */
public enum Guarantee {
  /** In any order, and rounded on the way. */
  NONE,
  /** In rank order, but rounded on the way. */
  BY_RANK,
  /** Rounded once, and host by host. That is rank order if each host has one run of ranks. */
  ONCE_BY_HOST,
  /** Rounded once, and in rank order. */
  ONCE_BY_RANK;

  /** Whether it can sum exactly. */
  public boolean roundsOnce() {
    return this == ONCE_BY_HOST || this == ONCE_BY_RANK;
  }

  /** Whether it meets a demand when ranks are placed so. */
  public boolean meets(Order demand, Layout layout) {
    if (demand == Order.BY_RANK) {
      return this == ONCE_BY_HOST ? layout.isConsecutive() : this != NONE;
    }
    return demand == Order.ANY || roundsOnce();
  }
}
