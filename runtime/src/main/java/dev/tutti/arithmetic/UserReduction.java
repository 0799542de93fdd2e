package dev.tutti.arithmetic;

import dev.tutti.memory.Raw;
import dev.tutti.schedule.Order;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An operation that the user wrote. It only ever sees copies, never a peer's memory. */
public record UserReduction(int width, boolean commutes, Function function) implements Reduction {
  static final int CODE = 0xFFF;

  /** The user's code. */
  public interface Function {
    /** Sets each element of {@code right} to that of {@code left} combined with it. */
    void combine(MemorySegment left, MemorySegment right, long elements);
  }

  @Override
  public Order order() {
    return commutes ? Order.ANY : Order.BY_RANK;
  }

  @Override
  public int code() {
    return CODE;
  }

  @Override
  public void reduce(long[] operands, int n, long target, long elements) {
    long bytes = elements * width;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment left = arena.allocate(bytes, 64);
      MemorySegment right = arena.allocate(bytes, 64);
      Raw.copy(operands[n - 1], right.address(), bytes);
      for (int i = n - 2; i >= 0; i--) {
        Raw.copy(operands[i], left.address(), bytes);
        function.combine(left, right, elements);
      }
      Raw.copy(right.address(), target, bytes);
    }
  }
}
