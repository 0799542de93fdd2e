package dev.tutti.schedule.choice;

/**
 * Use an algorithm up to so many members and bytes, if it meets the reduction's demand.
 *
 * @param maxMembers ranks or hosts, whichever its {@link Table} counts
 * @param maxBytes compared with {@link Situation#bytes}
 */
record Rule(String algorithm, int maxMembers, long maxBytes) {
  static final int ANY_NUMBER = Integer.MAX_VALUE;
  static final long ANY_BYTES = Long.MAX_VALUE;
}
