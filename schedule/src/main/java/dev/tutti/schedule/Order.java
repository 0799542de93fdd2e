package dev.tutti.schedule;

/** What a reduction demands of the way in which its operands meet. See {@link Guarantee}. */
public enum Order {
  /** In any order and any bracketing. */
  ANY,
  /** Lower ranks stand to the left of higher ones, in any bracketing. */
  BY_RANK,
  /**
   * In any order, but each element is rounded in just one step, which all inputs reach raw or in
   * {@linkplain Steps#partial partials}.
   */
  ROUNDED_ONCE
}
