package dev.tutti.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class PassTest {
  @Test
  void aVectorOfAnyLengthIsWholeSlicesAndARemainder() {
    long slices = 1L << 33;
    List<Pass> passes = Pass.cut(allreduce(slices * 1000 + 7), 1000);
    assertThat(passes).map(Pass::repeats).containsExactly(slices, 1L);
    assertThat(passes).map(pass -> pass.call().input().count()).containsExactly(1000L, 7L);
  }

  @Test
  void anEmptyVectorHasNoPass() {
    assertThat(Pass.cut(allreduce(0), 1000)).isEmpty();
  }

  @Test
  void slicedBlocksKeepTheirDistance() {
    Blocks blocks = Blocks.packed(10);
    Call call = new Call(Collective.REDUCE_SCATTER, 0, Layout.oneHost(3), 0, blocks, blocks);
    assertThat(Pass.cut(call, 4))
        .map(pass -> pass.call().input(2))
        .containsExactly(new Region(Region.INPUT, 20, 4), new Region(Region.INPUT, 20, 2));
  }

  @Property(seed = "1")
  void passesCoverEachUnevenBlockOnceWithNoHole(
      @ForAll @Size(min = 1, max = 6) List<@IntRange(max = 60) Integer> lengths,
      @ForAll @IntRange(min = 1, max = 20) int slice) {
    List<Long> counts = lengths.stream().map(Integer::longValue).toList();
    Blocks inputs = new Blocks.Uneven(counts, Collections.nCopies(counts.size(), 0L));
    for (int rank = 0; rank < counts.size(); rank++) {
      Blocks own = Blocks.packed(counts.get(rank));
      long covered = 0;
      long position = 0;
      for (Pass pass :
          Pass.cut(
              new Call(
                  Collective.REDUCE_SCATTERV, rank, Layout.oneHost(counts.size()), 0, inputs, own),
              slice)) {
        long count = pass.call().input(rank).count();
        assertThat(count).isLessThanOrEqualTo(slice).isEqualTo(pass.call().output().count());
        for (long repeat = 0; repeat < pass.repeats() && count > 0; repeat++) {
          assertThat(position + repeat * slice).isEqualTo(covered);
          covered += count;
        }
        position += pass.repeats() * slice;
      }
      assertThat(covered).isEqualTo(counts.get(rank));
    }
  }

  private static Call allreduce(long count) {
    return new Call(
        Collective.ALLREDUCE, 0, Layout.oneHost(2), 0, Blocks.packed(count), Blocks.packed(count));
  }
}
