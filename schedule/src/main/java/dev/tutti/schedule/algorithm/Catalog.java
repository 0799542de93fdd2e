package dev.tutti.schedule.algorithm;

import static dev.tutti.schedule.Collective.ALLGATHER;
import static dev.tutti.schedule.Collective.ALLGATHERV;
import static dev.tutti.schedule.Collective.ALLREDUCE;
import static dev.tutti.schedule.Collective.ALLTOALL;
import static dev.tutti.schedule.Collective.ALLTOALLV;
import static dev.tutti.schedule.Collective.BARRIER;
import static dev.tutti.schedule.Collective.BROADCAST;
import static dev.tutti.schedule.Collective.EXSCAN;
import static dev.tutti.schedule.Collective.GATHER;
import static dev.tutti.schedule.Collective.GATHERV;
import static dev.tutti.schedule.Collective.REDUCE;
import static dev.tutti.schedule.Collective.REDUCE_SCATTER;
import static dev.tutti.schedule.Collective.REDUCE_SCATTERV;
import static dev.tutti.schedule.Collective.SCAN;
import static dev.tutti.schedule.Collective.SCATTER;
import static dev.tutti.schedule.Collective.SCATTERV;
import static dev.tutti.schedule.Order.ALL_AT_ONCE;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Order;
import dev.tutti.schedule.Steps;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Every algorithm, one line each. The verifier proves whatever is listed here. */
public final class Catalog {
  private Catalog() {}

  /** The algorithms of one collective. */
  public static List<Algorithm> of(Collective collective) {
    return switch (collective) {
      case BARRIER -> List.of(moving(BARRIER, "direct", Direct::barrier));
      case BROADCAST -> List.of(moving(BROADCAST, "direct", Direct::broadcast));
      case REDUCE ->
          List.of(
              new Algorithm(
                  REDUCE,
                  "direct",
                  "each rank reduces its own part of every input",
                  ALL_AT_ONCE,
                  true,
                  DirectReduction::reduce));
      case ALLREDUCE ->
          List.of(
              new Algorithm(
                  ALLREDUCE,
                  "direct",
                  "each rank reduces its own part of every input",
                  ALL_AT_ONCE,
                  true,
                  DirectReduction::allreduce),
              new Algorithm(
                  ALLREDUCE,
                  "one-shot",
                  "each rank reads all the inputs that it needs",
                  ALL_AT_ONCE,
                  false,
                  OneShot::allreduce));
      case REDUCE_SCATTER ->
          List.of(
              new Algorithm(
                  REDUCE_SCATTER,
                  "direct",
                  "each rank reduces its own part of every input",
                  ALL_AT_ONCE,
                  false,
                  DirectReduction::reduceScatter));
      case REDUCE_SCATTERV ->
          List.of(
              new Algorithm(
                  REDUCE_SCATTERV,
                  "direct",
                  "each rank reduces its own part of every input",
                  ALL_AT_ONCE,
                  false,
                  DirectReduction::reduceScatter));
      case SCAN ->
          List.of(
              new Algorithm(
                  SCAN,
                  "one-shot",
                  "each rank reads all the inputs that it needs",
                  ALL_AT_ONCE,
                  false,
                  OneShot::scan));
      case EXSCAN ->
          List.of(
              new Algorithm(
                  EXSCAN,
                  "one-shot",
                  "each rank reads all the inputs that it needs",
                  ALL_AT_ONCE,
                  false,
                  OneShot::exscan));
      case GATHER -> List.of(moving(GATHER, "direct", Direct::gather));
      case GATHERV -> List.of(moving(GATHERV, "direct", Direct::gather));
      case SCATTER -> List.of(moving(SCATTER, "direct", Direct::scatter));
      case SCATTERV -> List.of(moving(SCATTERV, "direct", Direct::scatter));
      case ALLGATHER -> List.of(moving(ALLGATHER, "direct", Direct::allgather));
      case ALLGATHERV -> List.of(moving(ALLGATHERV, "direct", Direct::allgather));
      case ALLTOALL -> List.of(moving(ALLTOALL, "direct", Direct::alltoall));
      case ALLTOALLV -> List.of(moving(ALLTOALLV, "direct", Direct::alltoall));
    };
  }

  /** The collective's algorithm of that name. */
  public static Optional<Algorithm> find(Collective collective, String name) {
    for (Algorithm algorithm : of(collective)) {
      if (algorithm.name().equals(name)) {
        return Optional.of(algorithm);
      }
    }
    return Optional.empty();
  }

  private static Algorithm moving(
      Collective collective, String name, BiConsumer<Call, Steps> recipe) {
    return new Algorithm(
        collective, name, "one round, straight to each peer", Order.ANY, false, recipe);
  }
}
