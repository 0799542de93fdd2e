package dev.tutti.bench;

import dev.tutti.Communicator;
import dev.tutti.arithmetic.Element;
import dev.tutti.arithmetic.Operator;
import dev.tutti.arithmetic.Reductions;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Order;
import dev.tutti.schedule.choice.Situation;
import dev.tutti.team.Team;
import java.lang.invoke.MethodHandles;
import java.util.Optional;

/** Finds the algorithm that a call runs, by asking the rules what the runtime asks them. */
record Algorithms(Team team) {
  /** The choice depends on where ranks are and how they talk, which the public API does not say. */
  static Algorithms of(Communicator world) {
    try {
      return new Algorithms(
          (Team)
              MethodHandles.privateLookupIn(Communicator.class, MethodHandles.lookup())
                  .findVarHandle(Communicator.class, "team", Team.class)
                  .get(world));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the benchmarks do not match the runtime", e);
    }
  }

  /**
   * The algorithm's name, if the benchmark is a collective.
   *
   * @throws IllegalArgumentException if a forced algorithm cannot run the call
   */
  Optional<String> chosen(Experiment experiment, Load load) {
    return experiment
        .benchmark()
        .collective()
        .map(collective -> situation(collective, experiment, load))
        .map(situation -> team.job().settings().rules().choose(situation).name());
  }

  private Situation situation(Collective collective, Experiment experiment, Load load) {
    long count =
        switch (collective) {
          case GATHERV, SCATTERV, ALLTOALLV -> 0;
          default -> load.count() + Long.signum(load.spare());
        };
    Element element = Element.valueOf(experiment.type().name());
    boolean exactSums = team.job().settings().exactSums();
    Order order =
        collective.reduces() ? Reductions.of(element, Operator.SUM, exactSums).order() : Order.ANY;
    return new Situation(
        collective, team.layout(), team.sharesMemory(), count * element.width(), order);
  }
}
