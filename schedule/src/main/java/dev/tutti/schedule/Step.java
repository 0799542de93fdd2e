package dev.tutti.schedule;

import java.util.List;

/** One thing that a rank does. {@link Schedule} says when. */
public sealed interface Step {
  /** Sends a region to a peer. */
  record Send(int peer, Region from) implements Step {}

  /** Receives a peer's next message, which is exactly as long as the region. */
  record Receive(int peer, Region to) implements Step {}

  /** Copies between two regions of one length. */
  record Copy(Region from, Region to) implements Step {}

  /**
   * Combines two or more operands element by element, from left to right. The result may replace
   * one of them, but may not overlap one in part. A single operand is allowed if it or the result
   * is a {@link Steps#partial}.
   */
  record Reduce(List<Region> operands, Region to) implements Step {}
}
