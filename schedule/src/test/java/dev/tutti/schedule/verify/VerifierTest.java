package dev.tutti.schedule.verify;

import static dev.tutti.schedule.Collective.ALLREDUCE;
import static dev.tutti.schedule.Collective.BARRIER;
import static dev.tutti.schedule.Collective.GATHER;
import static dev.tutti.schedule.Collective.REDUCE_SCATTER;
import static dev.tutti.schedule.verify.Broken.RANKS;
import static dev.tutti.schedule.verify.Broken.algorithm;
import static dev.tutti.schedule.verify.Broken.exchange;
import static dev.tutti.schedule.verify.Broken.flaw;
import static dev.tutti.schedule.verify.Broken.sound;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Guarantee;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import dev.tutti.schedule.algorithm.Catalog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Breaks what a schedule computes, and expects the verifier to say how. */
class VerifierTest {
  @Test
  void aFlawNamesTheAlgorithmCaseRankRoundAndFault() {
    flaw(ALLREDUCE, (call, steps) -> steps.copy(call.input(), call.output()))
        .hasMessage(
            "allreduce=broken on 2 ranks, count 1: rank 0, round 0: output[0] holds element 0 of"
                + " ranks {0}, but should hold element 0 of ranks {0, 1}");
  }

  @Test
  void theSoundSketchThatOtherTestsBreakPasses() {
    Algorithm sound =
        algorithm(
            ALLREDUCE,
            Guarantee.ONCE_BY_RANK,
            (call, steps) -> steps.reduce(exchange(call, steps), call.output()));
    // One rank has the counts 0, 1 and 2, and two ranks also 3. Each runs apart and in place.
    assertThat(Verifier.verify(sound, 2)).isEqualTo(2 * (3 + 4));
    assertThat(Verifier.verify(sound, RANKS)).isGreaterThan(14);
  }

  @Test
  void noRanksIsBadInput() {
    assertThatThrownBy(() -> Verifier.verify(Catalog.of(BARRIER).getFirst(), 0))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("at least 1");
  }

  @Test
  void rejectsAnInputCountedTwice() {
    flaw(
            ALLREDUCE,
            (call, steps) -> steps.reduce(List.of(call.input(), call.input()), call.output()))
        .hasMessageContaining("counts rank 0's input twice");
  }

  @Test
  void rejectsAnIncompleteOutput() {
    flaw(ALLREDUCE, (call, steps) -> steps.copy(call.input().part(0, 2), call.output().part(0, 2)))
        .hasMessageContaining("ends without writing output[1]");
  }

  @Test
  void rejectsMisplacedElements() {
    flaw(
            GATHER,
            (call, steps) -> {
              for (long i = 0, n = call.input().count(); i < n; i++) {
                steps.copy(call.input().slice(i, 1), call.output().slice(n - 1 - i, 1));
              }
            })
        .hasMessageContaining("holds element 1 of ranks {0}, but should hold element 0");
  }

  @Test
  void rejectsAReductionOfDifferentElements() {
    flaw(
            REDUCE_SCATTER,
            (call, steps) -> {
              List<Region> operands = new ArrayList<>(exchange(call, steps));
              operands.set(call.rank(), call.input(call.rank()));
              steps.reduce(operands, call.output());
            })
        .hasMessageContaining("mixes input elements");
  }

  @Test
  void rejectsOperandsOutOfRankOrderOnlyIfThatIsClaimed() {
    BiConsumer<Call, Steps> reversed =
        (call, steps) -> steps.reduce(exchange(call, steps).reversed(), call.output());
    assertThat(Verifier.verify(algorithm(ALLREDUCE, Guarantee.NONE, reversed), RANKS)).isPositive();
    flaw(algorithm(ALLREDUCE, Guarantee.BY_RANK, reversed))
        .hasMessageContaining("not combined in rank order");
  }

  @Test
  void rejectsRoundedSumsWhereOneRoundingIsClaimed() {
    flaw(algorithm(ALLREDUCE, Guarantee.ONCE_BY_RANK, sound(ALLREDUCE, "recursive-doubling")))
        .hasMessageContaining("on 3 ranks")
        .hasMessageContaining("built from rounded results");
  }

  @Test
  void rejectsRanksThatBracketDifferently() {
    flaw(
            ALLREDUCE,
            (call, steps) -> {
              List<Region> operands = exchange(call, steps);
              Collections.rotate(operands, call.rank());
              steps.reduce(operands, call.output());
            })
        // Two ranks only swap their operands, which changes no bit.
        .hasMessageContaining("on 3 ranks")
        .hasMessageContaining("bracketed differently");
  }
}
