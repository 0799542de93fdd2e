package dev.tutti.plan;

import dev.tutti.arithmetic.Reduction;
import dev.tutti.memory.BlockPool;
import dev.tutti.memory.Span;
import java.util.Arrays;

/**
 * The operands of one reduction. Kernels work on addresses, so operands and results in private
 * memory pass through a block that stays in the first-level cache, a strip at a time.
 */
final class Operands {
  private static final long STRIP_BYTES = 8 << 10;

  private final BlockPool pool;
  private long[] addresses = new long[2];
  private int count;

  /** The operands that have no address: their index among all, their span and their offset. */
  private int[] privateIndex = new int[1];

  private Span[] privateSpan = new Span[1];
  private long[] privateOffset = new long[1];
  private int privateCount;

  Operands(BlockPool pool) {
    this.pool = pool;
  }

  void add(long address) {
    if (count == addresses.length) {
      addresses = Arrays.copyOf(addresses, 2 * count);
    }
    addresses[count++] = address;
  }

  void add(Span span, long offset) {
    if (!span.isShared()) {
      if (privateCount == privateSpan.length) {
        privateIndex = Arrays.copyOf(privateIndex, 2 * privateCount);
        privateSpan = Arrays.copyOf(privateSpan, 2 * privateCount);
        privateOffset = Arrays.copyOf(privateOffset, 2 * privateCount);
      }
      privateIndex[privateCount] = count;
      privateSpan[privateCount] = span;
      privateOffset[privateCount++] = offset;
    }
    add(span.start() + offset);
  }

  /** Combines the operands, and forgets them. */
  void reduce(Reduction reduction, Span to, long offset, long elements) {
    if (count == 1) {
      copy(to, offset, elements * reduction.width());
    } else if (privateCount == 0 && to.isShared()) {
      reduction.reduce(addresses, count, to.start() + offset, elements);
    } else if (!reduceArray(reduction, to, offset, elements)) {
      reduceInStrips(reduction, to, offset, elements * reduction.width());
    }
    count = 0;
    privateCount = 0;
  }

  private void copy(Span to, long offset, long bytes) {
    if (privateCount == 0) {
      to.write(addresses[0], offset, bytes);
    } else {
      privateSpan[0].copyTo(privateOffset[0], to, offset, bytes, pool);
    }
  }

  private boolean reduceArray(Reduction reduction, Span to, long offset, long elements) {
    if (count != 2 || privateCount != 1) {
      return false;
    }
    Object own = privateSpan[0].array();
    Object target = to.array();
    int index = privateIndex[0];
    return own != null
        && target != null
        && reduction.reduceArray(
            own, addresses[index], addresses[1 - index], target, to.start() + offset, elements);
  }

  private void reduceInStrips(Reduction reduction, Span to, long offset, long bytes) {
    int width = reduction.width();
    long strip = Math.min(bytes, Math.max(1, STRIP_BYTES / width) * width);
    long stride = (strip + 63) & -64;
    long block = pool.take(stride * (privateCount + 1));
    long result = block + stride * privateCount;
    for (long done = 0; done < bytes; done += strip) {
      long n = Math.min(strip, bytes - done);
      for (int p = 0; p < privateCount; p++) {
        addresses[privateIndex[p]] = block + stride * p;
        privateSpan[p].read(privateOffset[p] + done, block + stride * p, n);
      }
      if (to.isShared()) {
        reduction.reduce(addresses, count, to.start() + offset + done, n / width);
      } else {
        reduction.reduce(addresses, count, result, n / width);
        to.write(result, offset + done, n);
      }
      for (int i = 0; i < count; i++) {
        addresses[i] += n;
      }
    }
    pool.give(block, stride * (privateCount + 1));
  }
}
