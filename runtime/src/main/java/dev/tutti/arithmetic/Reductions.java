package dev.tutti.arithmetic;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.memory.Raw;
import dev.tutti.schedule.Order;

/** The table of built-in reductions. */
public final class Reductions {
  private record LongSum() implements Reduction {
    @Override
    public int width() {
      return Long.BYTES;
    }

    @Override
    public Order order() {
      return Order.ANY;
    }

    @Override
    public int code() {
      return 1;
    }

    @Override
    public void reduce(long[] operands, int n, long target, long elements) {
      for (long at = 0; at < elements * Long.BYTES; at += Long.BYTES) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
          sum += Raw.getLong(operands[i] + at);
        }
        Raw.putLong(target + at, sum);
      }
    }
  }

  private static final Reduction LONG_SUM = new LongSum();

  private Reductions() {}

  /**
   * A built-in reduction. Looking one up allocates nothing.
   *
   * @param exactSums whether a floating-point SUM is correctly rounded
   * @throws TuttiException if the operator does not apply to the element
   */
  public static Reduction of(Element element, Operator operator, boolean exactSums) {
    if (element == Element.LONG && operator == Operator.SUM) {
      return LONG_SUM;
    }
    throw new TuttiException(Reason.OPERATION, operator + " does not apply to " + element);
  }

  /** The type and the operation behind a {@link Reduction#code}, as in "DOUBLE, SUM". */
  public static String describe(int code) {
    return code == UserReduction.CODE ? "a user operation" : "LONG, SUM";
  }
}
