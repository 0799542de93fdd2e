package dev.tutti.arithmetic;

import dev.tutti.schedule.Order;

/** A built-in reduction. */
record BuiltIn(int width, Order order, int code, Kernel scalar) implements Reduction {
  @Override
  public void reduce(long[] operands, int n, long target, long elements) {
    scalar.reduce(operands, n, target, 0, elements * width);
  }
}
