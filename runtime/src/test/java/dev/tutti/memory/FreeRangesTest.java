package dev.tutti.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FreeRangesTest {
  private static final int HEAP = 1 << 16;

  @Test
  void rangesAreAlignedNeverOverlapAndMergeBackIntoOne() {
    FreeRanges free = new FreeRanges();
    free.give(0, HEAP);
    Random random = new Random(1);
    BitSet used = new BitSet();
    List<int[]> taken = new ArrayList<>();
    for (int step = 0; step < 20_000; step++) {
      int bytes = 1 + random.nextInt(2000);
      int alignment = 1 << random.nextInt(9);
      int start = (int) free.take(bytes, alignment);
      if (start == FreeRanges.NONE) {
        int[] range = taken.remove(random.nextInt(taken.size()));
        free.give(range[0], range[1]);
        used.clear(range[0], range[0] + range[1]);
      } else {
        assertThat(start % alignment).isZero();
        assertThat(start + bytes).isLessThanOrEqualTo(HEAP);
        assertThat(used.get(start, start + bytes).isEmpty()).isTrue();
        used.set(start, start + bytes);
        taken.add(new int[] {start, bytes});
      }
    }
    taken.forEach(range -> free.give(range[0], range[1]));
    assertThat(free.take(HEAP, 1)).isZero();
  }
}
