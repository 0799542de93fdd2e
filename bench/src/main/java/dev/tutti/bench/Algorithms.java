package dev.tutti.bench;

import dev.tutti.arithmetic.Element;
import dev.tutti.arithmetic.Operator;
import dev.tutti.arithmetic.Reductions;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Layout;
import dev.tutti.schedule.Order;
import dev.tutti.schedule.choice.Situation;
import dev.tutti.settings.Settings;
import java.util.Optional;

/** Finds the algorithm that a call runs, by asking the rules what the runtime asks them. */
final class Algorithms {
  private Algorithms() {}

  /**
   * The algorithm's name, if the benchmark is a collective.
   *
   * @throws IllegalArgumentException if a forced algorithm cannot run the call
   */
  static Optional<String> chosen(Experiment experiment, Load load, Settings settings) {
    return experiment
        .benchmark()
        .collective()
        .map(collective -> situation(collective, experiment, load, settings.exactSums()))
        .map(situation -> settings.rules().choose(situation).name());
  }

  private static Situation situation(
      Collective collective, Experiment experiment, Load load, boolean exactSums) {
    long count =
        switch (collective) {
          case GATHERV, SCATTERV, ALLTOALLV -> 0;
          default -> load.count() + Long.signum(load.spare());
        };
    Element element = Element.valueOf(experiment.type().name());
    Order order =
        collective.reduces() ? Reductions.of(element, Operator.SUM, exactSums).order() : Order.ANY;
    return new Situation(
        collective, Layout.oneHost(experiment.ranks()), true, count * element.width(), order);
  }
}
