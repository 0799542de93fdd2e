package dev.tutti.schedule.choice;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.algorithm.Catalog;
import java.util.List;
import java.util.Map;

/**
 * Chooses algorithms.
 *
 * @param forced the user's choices, which override the defaults
 */
public record Rules(Map<Collective, Algorithm> forced) {
  public static final Rules DEFAULT = new Rules(Map.of());

  /**
   * The algorithm for a situation.
   *
   * @throws IllegalArgumentException if a forced algorithm cannot serve it
   */
  public Algorithm choose(Situation situation) {
    Algorithm algorithm = forced.get(situation.collective());
    if (algorithm != null) {
      return algorithm;
    }
    List<Algorithm> all = Catalog.of(situation.collective());
    return situation.ranks() == 2 || situation.bytes() <= 1024 ? all.getLast() : all.getFirst();
  }
}
