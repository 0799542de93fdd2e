package dev.tutti.cli.mpirun;

import dev.tutti.schedule.Collective;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The algorithms of Open MPI's {@code coll/tuned} that Tutti has too, with the same steps. The
 * numbers and names are those of Open MPI 4.1 and 5.0.
 */
final class TunedAlgorithms {
  private record Twin(String key, int number, String name, Collective collective, String ours) {}

  private static final List<Twin> TWINS =
      List.of(
          new Twin("barrier", 4, "bruck", Collective.BARRIER, "dissemination"),
          new Twin("bcast", 1, "basic_linear", Collective.BROADCAST, "direct"),
          new Twin("bcast", 6, "binomial", Collective.BROADCAST, "binomial"),
          new Twin("bcast", 9, "scatter_allgather_ring", Collective.BROADCAST, "scatter-allgather"),
          new Twin("reduce", 1, "linear", Collective.REDUCE, "one-shot"),
          new Twin("reduce", 5, "binomial", Collective.REDUCE, "binomial"),
          new Twin(
              "allreduce", 3, "recursive_doubling", Collective.ALLREDUCE, "recursive-doubling"),
          new Twin("allreduce", 4, "ring", Collective.ALLREDUCE, "ring"),
          // Segments do not change a ring's steps, and Tutti cuts its own.
          new Twin("allreduce", 5, "segmented_ring", Collective.ALLREDUCE, "ring"),
          new Twin("allreduce", 6, "rabenseifner", Collective.ALLREDUCE, "rabenseifner"),
          new Twin("reduce_scatter", 3, "ring", Collective.REDUCE_SCATTERV, "ring"),
          new Twin("scan", 1, "linear", Collective.SCAN, "chain"),
          new Twin("scan", 2, "recursive_doubling", Collective.SCAN, "recursive-doubling"),
          new Twin("exscan", 1, "linear", Collective.EXSCAN, "chain"),
          new Twin("exscan", 2, "recursive_doubling", Collective.EXSCAN, "recursive-doubling"),
          new Twin("gather", 1, "basic_linear", Collective.GATHER, "direct"),
          new Twin("gather", 2, "binomial", Collective.GATHER, "binomial"),
          new Twin("scatter", 1, "basic_linear", Collective.SCATTER, "direct"),
          new Twin("scatter", 2, "binomial", Collective.SCATTER, "binomial"),
          new Twin("allgather", 2, "bruck", Collective.ALLGATHER, "bruck"),
          new Twin("allgather", 4, "ring", Collective.ALLGATHER, "ring"),
          new Twin("allgatherv", 2, "bruck", Collective.ALLGATHERV, "bruck"),
          new Twin("allgatherv", 3, "ring", Collective.ALLGATHERV, "ring"),
          new Twin("alltoall", 1, "linear", Collective.ALLTOALL, "direct"),
          new Twin("alltoall", 2, "pairwise", Collective.ALLTOALL, "pairwise"),
          new Twin("alltoall", 3, "modified_bruck", Collective.ALLTOALL, "bruck"),
          new Twin("alltoallv", 1, "basic_linear", Collective.ALLTOALLV, "direct"),
          new Twin("alltoallv", 2, "pairwise", Collective.ALLTOALLV, "pairwise"));

  private TunedAlgorithms() {}

  /**
   * What {@code --algorithm} takes for one of Open MPI's, if Tutti has it.
   *
   * @param key the collective, as in {@code coll_tuned_KEY_algorithm}
   * @param value a number or a name
   */
  static Optional<String> choice(String key, String value) {
    String typed = value.toLowerCase(Locale.ROOT).replace('-', '_');
    return TWINS.stream()
        .filter(twin -> twin.key.equals(key))
        .filter(twin -> typed.equals(twin.name) || typed.equals(Integer.toString(twin.number)))
        .map(twin -> twin.collective.label() + "=" + twin.ours)
        .findFirst();
  }
}
