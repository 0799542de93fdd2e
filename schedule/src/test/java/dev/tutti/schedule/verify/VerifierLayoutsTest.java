package dev.tutti.schedule.verify;

import static dev.tutti.schedule.Collective.ALLREDUCE;
import static dev.tutti.schedule.verify.Broken.RANKS;
import static dev.tutti.schedule.verify.Broken.algorithm;
import static dev.tutti.schedule.verify.Broken.exchange;
import static dev.tutti.schedule.verify.Broken.flaw;
import static dev.tutti.schedule.verify.Broken.sound;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Guarantee;
import dev.tutti.schedule.Layout;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;

/** Makes wrong assumptions about hosts, and expects the verifier to find a placement for each. */
class VerifierLayoutsTest {
  @Test
  void rejectsTheAssumptionThatAHostsRanksAreConsecutive() {
    flaw(
            ALLREDUCE,
            (call, steps) ->
                hostByHost(call, steps, (host, seat) -> call.layout().rankAt(host, 0) + seat))
        .hasMessageContainingAll("on 3 ranks, hosts [0, 1, 0], count 1", "twice");
  }

  @Test
  void rejectsTheAssumptionThatHostsAreEven() {
    flaw(
            ALLREDUCE,
            (call, steps) -> {
              Layout layout = call.layout();
              layout.rankAt(layout.hosts() - 1, layout.ranksOn(0) - 1);
              steps.reduce(exchange(call, steps), call.output());
            })
        .hasMessageContainingAll("hosts [0, 0, 1]", "building its schedule throws");
  }

  @Test
  void goingHostByHostKeepsRankOrderOnlyWhereRanksAreConsecutive() {
    BiConsumer<Call, Steps> byHost =
        (call, steps) -> hostByHost(call, steps, call.layout()::rankAt);
    assertThat(Verifier.verify(algorithm(ALLREDUCE, Guarantee.ONCE_BY_HOST, byHost), RANKS))
        .isPositive();
    flaw(algorithm(ALLREDUCE, Guarantee.ONCE_BY_RANK, byHost))
        .hasMessageContainingAll("hosts [0, 1, 0]", "not combined in rank order");
  }

  @Test
  void rejectsHostsOutOfOrderEvenThere() {
    BiConsumer<Call, Steps> backwards =
        (call, steps) -> {
          List<Region> inputs = exchange(call, steps);
          steps.reduce(call.layout().hosts() > 1 ? inputs.reversed() : inputs, call.output());
        };
    flaw(algorithm(ALLREDUCE, Guarantee.ONCE_BY_HOST, backwards))
        .hasMessageContainingAll("hosts [0, 1]", "not combined in rank order");
  }

  @Test
  void onlyAnAlgorithmThatLooksAtHostsGetsCasesForThem() {
    int flat = Verifier.verify(algorithm(ALLREDUCE, Guarantee.NONE, sound(ALLREDUCE, "ring")), 3);
    BiConsumer<Call, Steps> hierarchical = sound(ALLREDUCE, "hierarchical");
    assertThat(Verifier.verify(algorithm(ALLREDUCE, Guarantee.NONE, hierarchical), 3))
        .isGreaterThan(flat);
  }

  private static void hostByHost(Call call, Steps steps, IntBinaryOperator rankAt) {
    List<Region> inputs = exchange(call, steps);
    List<Region> operands = new ArrayList<>();
    for (int host = 0; host < call.layout().hosts(); host++) {
      for (int seat = 0; seat < call.layout().ranksOn(host); seat++) {
        operands.add(inputs.get(rankAt.applyAsInt(host, seat)));
      }
    }
    steps.reduce(operands, call.output());
  }
}
