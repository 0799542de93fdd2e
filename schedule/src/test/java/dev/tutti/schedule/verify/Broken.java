package dev.tutti.schedule.verify;

import static dev.tutti.schedule.Collective.ALLREDUCE;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Guarantee;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import dev.tutti.schedule.algorithm.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.assertj.core.api.AbstractThrowableAssert;

/** Builds broken algorithms, and catches their flaws. */
final class Broken {
  static final int RANKS = 5;

  private Broken() {}

  /** Every rank's first input block, by rank. */
  static List<Region> exchange(Call call, Steps steps) {
    List<Region> inputs = new ArrayList<>();
    for (int peer = 0; peer < call.size(); peer++) {
      if (peer == call.rank()) {
        inputs.add(call.input());
      } else {
        steps.send(peer, call.input());
        inputs.add(steps.receive(peer, call.input().count()));
      }
    }
    return inputs;
  }

  static Region filled(Call call, Steps steps, int copies) {
    Region wide = steps.temporary(copies * call.input().count());
    for (int i = 0; i < copies; i++) {
      steps.copy(call.input(), wide.part(i, copies));
    }
    return wide;
  }

  static void viaTemporary(Region from, Region to, Steps steps) {
    Region temporary = steps.temporary(from.count());
    steps.copy(from, temporary);
    steps.copy(temporary, to);
  }

  static BiConsumer<Call, Steps> sound(Collective collective, String name) {
    return Catalog.find(collective, name).orElseThrow().recipe();
  }

  static Algorithm algorithm(
      Collective collective, Guarantee guarantee, BiConsumer<Call, Steps> recipe) {
    return new Algorithm(collective, "broken", "", guarantee, false, recipe);
  }

  /** The flaw of a sound allreduce on two ranks that goes on to take further steps. */
  static AbstractThrowableAssert<?, ?> flawBetweenTwo(BiConsumer<Call, Steps> further) {
    return flawAfter(
        ALLREDUCE,
        (call, steps) -> {
          if (call.size() == 2) {
            further.accept(call, steps);
          }
        });
  }

  static AbstractThrowableAssert<?, ?> flawAfter(
      Collective collective, BiConsumer<Call, Steps> further) {
    return flaw(
        collective,
        sound(collective, "direct").andThen((_, steps) -> steps.nextRound()).andThen(further));
  }

  static AbstractThrowableAssert<?, ?> flaw(Collective collective, BiConsumer<Call, Steps> recipe) {
    return flaw(algorithm(collective, Guarantee.NONE, recipe));
  }

  static AbstractThrowableAssert<?, ?> flaw(Algorithm algorithm) {
    return assertThatThrownBy(() -> Verifier.verify(algorithm, RANKS))
        .isInstanceOf(Verifier.Flaw.class);
  }
}
