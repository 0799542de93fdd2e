package dev.tutti.schedule;

/**
 * How operands meet: what a reduction demands and what an algorithm guarantees. Each value implies
 * those before it.
 */
public enum Order {
  /** In any order and any bracketing. */
  ANY,
  /** Lower ranks stand to the left of higher ones, in any bracketing. */
  BY_RANK,
  /** All raw inputs of an element meet in one step, by rank, so a sum is rounded only once. */
  ROUNDED_ONCE;

  /** Whether an algorithm with this guarantee may run a reduction with that demand. */
  public boolean satisfies(Order demand) {
    return compareTo(demand) >= 0;
  }
}
