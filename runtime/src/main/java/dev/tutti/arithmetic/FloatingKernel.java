package dev.tutti.arithmetic;

/** SUM, PROD, MIN or MAX of floating-point elements, from left to right, rounding at each step. */
record FloatingKernel(Format format, Operator operator) implements Kernel {
  @Override
  public void reduce(long[] operands, int n, long target, long from, long to) {
    if (n == 2 && operator == Operator.SUM) {
      TwoTerms.add(format, operands[0], operands[1], target, from, to);
      return;
    }
    for (long at = from; at < to; at += format.width) {
      double result = format.load(operands[0] + at);
      for (int i = 1; i < n; i++) {
        result = combine(result, format.load(operands[i] + at));
      }
      format.store(target + at, result);
    }
  }

  private double combine(double a, double b) {
    return switch (operator) {
      case SUM -> format.round(a + b);
      case PROD -> format.round(a * b);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      default -> throw new AssertionError(operator);
    };
  }
}
