package dev.tutti.engine;

/** A copy of a frame that came before anyone asked for it. */
final class Arrival implements Chain.Linked<Arrival> {
  private final Chain.Links<Arrival> links = new Chain.Links<>();

  long frame;

  /** When it came, among all arrivals at this rank. */
  long order;

  @Override
  public Chain.Links<Arrival> links() {
    return links;
  }
}
