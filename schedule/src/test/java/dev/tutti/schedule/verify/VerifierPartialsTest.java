package dev.tutti.schedule.verify;

import static dev.tutti.schedule.Collective.ALLREDUCE;
import static dev.tutti.schedule.verify.Broken.RANKS;
import static dev.tutti.schedule.verify.Broken.algorithm;
import static dev.tutti.schedule.verify.Broken.exchange;
import static dev.tutti.schedule.verify.Broken.flaw;
import static dev.tutti.schedule.verify.Broken.flawBetweenTwo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Guarantee;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Breaks each rule of {@link Steps#partial}, and expects the verifier to say how. */
class VerifierPartialsTest {
  @Test
  void aChainOfPartialsRoundsOnceAndMayReuseThem() {
    Algorithm chain =
        exact(
            (call, steps) -> {
              long count = call.input().count();
              List<Region> turns = List.of(steps.partial(count), steps.partial(count));
              List<Region> inputs = exchange(call, steps);
              steps.reduce(inputs.subList(0, 1), turns.get(0));
              for (int i = 1; i < inputs.size(); i++) {
                steps.nextRound();
                steps.reduce(List.of(turns.get((i - 1) % 2), inputs.get(i)), turns.get(i % 2));
              }
              steps.reduce(List.of(turns.get((inputs.size() - 1) % 2)), call.output());
            });
    assertThat(Verifier.verify(chain, RANKS)).isPositive();
  }

  @Test
  void rejectsARoundedSumThatGoesIntoAPartial() {
    flaw(exact(
            (call, steps) -> {
              Region rounded = steps.temporary(call.input().count());
              Region partial = steps.partial(rounded.count());
              steps.reduce(exchange(call, steps), rounded);
              steps.reduce(List.of(rounded), partial);
              steps.reduce(List.of(partial), call.output());
            }))
        .hasMessageContainingAll("on 2 ranks", "claims to round once");
  }

  @Test
  void rejectsPartialsThatRanksBracketDifferently() {
    Algorithm rotated =
        algorithm(
            ALLREDUCE,
            Guarantee.NONE,
            (call, steps) -> {
              List<Region> operands = exchange(call, steps);
              Collections.rotate(operands, call.rank());
              Region partial = steps.partial(call.input().count());
              steps.reduce(operands, partial);
              steps.reduce(List.of(partial), call.output());
            });
    flaw(rotated).hasMessageContaining("bracketed differently");
  }

  @Test
  void rejectsASliceOfAPartialInAnyStep() {
    List<BiConsumer<Call, Steps>> slicers =
        List.of(
            (call, steps) -> steps.send(1 - call.rank(), partial(call, steps).part(0, 2)),
            (call, steps) -> steps.receive(1 - call.rank(), steps.partial(2).slice(1, 1)),
            (call, steps) ->
                steps.reduce(List.of(partial(call, steps).part(0, 2)), call.output().part(0, 2)),
            (call, steps) ->
                steps.reduce(
                    List.of(call.input()),
                    steps.partial(call.input().count() + 1).slice(0, call.input().count())));
    for (BiConsumer<Call, Steps> slicer : slicers) {
      flawBetweenTwo(
              (call, steps) -> {
                if (call.input().count() > 1) {
                  slicer.accept(call, steps);
                }
              })
          .hasMessageContainingAll("uses only", "of a partial of");
    }
  }

  @Test
  void rejectsACopyToOrFromAPartial() {
    flawBetweenTwo((call, steps) -> steps.copy(call.input(), steps.partial(call.input().count())))
        .hasMessageContaining("a copy writes a partial");
    flawBetweenTwo((call, steps) -> steps.copy(partial(call, steps), call.output()))
        .hasMessageContaining("a copy reads a partial");
  }

  @Test
  void rejectsAPartialThatIsItsOwnOperand() {
    flawBetweenTwo(
            (call, steps) -> {
              Region partial = partial(call, steps);
              steps.reduce(List.of(partial, call.input()), partial);
            })
        .hasMessageContaining("writes a partial that is one of its operands");
  }

  @Test
  void rejectsAMessageThatIsAPartialAtOneEndOnly() {
    flawBetweenTwo(
            (call, steps) -> {
              steps.send(1 - call.rank(), partial(call, steps));
              steps.receive(1 - call.rank(), call.input().count());
            })
        .hasMessageContainingAll("expects plain elements", "which sends a partial");
    flawBetweenTwo(
            (call, steps) -> {
              steps.send(1 - call.rank(), call.input());
              steps.receivePartial(1 - call.rank(), call.input().count());
            })
        .hasMessageContainingAll("expects a partial", "which sends plain elements");
  }

  private static Algorithm exact(BiConsumer<Call, Steps> recipe) {
    return algorithm(ALLREDUCE, Guarantee.ONCE_BY_RANK, recipe);
  }

  /** The rank's input as a partial, written in a round of its own. */
  private static Region partial(Call call, Steps steps) {
    Region partial = steps.partial(call.input().count());
    steps.reduce(List.of(call.input()), partial);
    steps.nextRound();
    return partial;
  }
}
