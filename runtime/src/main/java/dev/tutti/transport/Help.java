package dev.tutti.transport;

/** How much of the copying of a long message its receiver would like the sender to do. */
public enum Help {
  /** The sender has as much to receive itself. */
  NONE,
  /** The sender has nothing else to do. */
  HALF,
  /** The sender has just computed the data, which is dear to fetch from its cache. */
  ALL
}
