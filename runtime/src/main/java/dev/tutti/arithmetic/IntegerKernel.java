package dev.tutti.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.tutti.memory.Raw;

/** Any operator on integers or booleans, an element at a time. Sums and products wrap around. */
record IntegerKernel(int width, boolean signed, Operator operator) implements Kernel {
  @Override
  public void reduce(long[] operands, int n, long target, long from, long to) {
    for (long at = from; at < to; at += width) {
      long result = load(operands[0] + at);
      for (int i = 1; i < n; i++) {
        result = combine(result, load(operands[i] + at));
      }
      store(target + at, result);
    }
  }

  private long combine(long a, long b) {
    return switch (operator) {
      case SUM -> a + b;
      case PROD -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case LAND -> a != 0 && b != 0 ? 1 : 0;
      case LOR -> a != 0 || b != 0 ? 1 : 0;
      case LXOR -> (a != 0) != (b != 0) ? 1 : 0;
      case BAND -> a & b;
      case BOR -> a | b;
      case BXOR -> a ^ b;
      case MINLOC, MAXLOC -> throw new AssertionError(operator);
    };
  }

  private long load(long address) {
    return switch (width) {
      case Long.BYTES -> Raw.getLong(address);
      case Integer.BYTES -> Raw.getInt(address);
      case Short.BYTES -> Raw.ALL.get(JAVA_SHORT_UNALIGNED, address) & (signed ? -1 : 0xFFFF);
      default -> Raw.ALL.get(JAVA_BYTE, address) & (signed ? -1 : 0xFF);
    };
  }

  private void store(long address, long value) {
    switch (width) {
      case Long.BYTES -> Raw.putLong(address, value);
      case Integer.BYTES -> Raw.putInt(address, (int) value);
      case Short.BYTES -> Raw.ALL.set(JAVA_SHORT_UNALIGNED, address, (short) value);
      default -> Raw.ALL.set(JAVA_BYTE, address, (byte) value);
    }
  }
}
