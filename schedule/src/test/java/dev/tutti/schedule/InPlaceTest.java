package dev.tutti.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.schedule.algorithm.Catalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds that adapting costs no copy that it can avoid. The verifier's tests hold it correct. */
class InPlaceTest {
  private static final int RANKS = 8;
  private static final long COUNT = 64;

  @ParameterizedTest
  @CsvSource({
    "ALLREDUCE, direct",
    "ALLREDUCE, ring",
    "ALLREDUCE, rabenseifner",
    "REDUCE, direct",
    "SCAN, chain"
  })
  void aReductionThatReadsBeforeItWritesSavesNothing(Collective collective, String name) {
    Schedule apart = schedule(collective, name, 3);
    assertThat(InPlace.adapt(apart, 0).temporaries()).isEqualTo(apart.temporaries());
  }

  @Test
  void anAllgatherLeavesItsOwnBlockWhereItIs() {
    Schedule adapted = InPlace.adapt(schedule(Collective.ALLGATHER, "direct", 3), 3 * COUNT);
    assertThat(adapted.temporaries()).isEmpty();
    assertThat(adapted.rounds().getFirst()).isNotEmpty().noneMatch(Step.Copy.class::isInstance);
  }

  @Test
  void anInputThatManyPeersReadIsSavedOnce() {
    Schedule apart = schedule(Collective.ALLREDUCE, "one-shot", 3);
    Schedule adapted = InPlace.adapt(apart, 0);
    assertThat(adapted.temporaries()).hasSize(apart.temporaries().size() + 1);
    assertThat(adapted.rounds().getFirst()).singleElement().isInstanceOf(Step.Copy.class);
  }

  @Test
  void aPairwiseAlltoallSavesOnlyTheBlocksThatItOverwritesEarly() {
    Schedule adapted = InPlace.adapt(schedule(Collective.ALLTOALL, "pairwise", 3), 0);
    assertThat(adapted.temporaries()).hasSize(RANKS / 2);
  }

  private static Schedule schedule(Collective collective, String name, int rank) {
    Blocks blocks = Blocks.packed(COUNT);
    return Catalog.find(collective, name)
        .orElseThrow()
        .schedule(new Call(collective, rank, Layout.oneHost(RANKS), rank, blocks, blocks));
  }
}
