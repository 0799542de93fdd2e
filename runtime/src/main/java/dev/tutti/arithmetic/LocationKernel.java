package dev.tutti.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.tutti.memory.Raw;

/**
 * MINLOC or MAXLOC: the value that MIN or MAX would give, with the lowest index that holds it. The
 * index starts halfway through the pair. Padding becomes zero, so that all ranks get the same
 * bytes.
 */
record LocationKernel(Element pair, boolean smallest) implements Kernel {
  @Override
  public void reduce(long[] operands, int n, long target, long from, long to) {
    int half = pair.width() / 2;
    for (long at = from; at < to; at += pair.width()) {
      long best = operands[0] + at;
      for (int i = 1; i < n; i++) {
        long other = operands[i] + at;
        int order = Long.compare(rank(other), rank(best));
        if (order < 0 || (order == 0 && Raw.getInt(other + half) < Raw.getInt(best + half))) {
          best = other;
        }
      }
      copy(best, target + at, half);
    }
  }

  /** Maps values to longs so that the winner is the lowest. NaN beats every number. */
  private long rank(long address) {
    if (pair == Element.FLOAT_INT || pair == Element.DOUBLE_INT) {
      double value = format().load(address);
      long bits = Double.doubleToRawLongBits(smallest ? value : -value);
      return Double.isNaN(value) ? Long.MIN_VALUE : bits ^ ((bits >> 63) >>> 1);
    }
    long value =
        switch (pair) {
          case SHORT_INT -> Raw.ALL.get(JAVA_SHORT_UNALIGNED, address);
          case INT_INT -> Raw.getInt(address);
          default -> Raw.getLong(address);
        };
    return smallest ? value : ~value;
  }

  private void copy(long from, long to, int half) {
    int index = Raw.getInt(from + half);
    switch (pair) {
      case SHORT_INT -> {
        short value = Raw.ALL.get(JAVA_SHORT_UNALIGNED, from);
        Raw.putInt(to, 0);
        Raw.ALL.set(JAVA_SHORT_UNALIGNED, to, value);
      }
      case INT_INT -> Raw.putInt(to, Raw.getInt(from));
      case LONG_INT -> Raw.putLong(to, Raw.getLong(from));
      default -> format().store(to, format().load(from));
    }
    if (half == Long.BYTES) {
      Raw.putLong(to + half, 0);
    }
    Raw.putInt(to + half, index);
  }

  private Format format() {
    return pair == Element.FLOAT_INT ? Format.FLOAT : Format.DOUBLE;
  }
}
