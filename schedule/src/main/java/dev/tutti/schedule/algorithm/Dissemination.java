package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Steps;

/**
 * In round k each rank signals the one 2^k places ahead, so after ceil(log P) rounds it has heard,
 * at first hand or not, from all. Hensgen, Finkel and Manber, "Two algorithms for barrier
 * synchronization", 1988.
 */
final class Dissemination {
  private Dissemination() {}

  static void barrier(Call call, Steps steps) {
    for (int distance = 1; distance < call.size(); distance *= 2) {
      steps.signal(call.neighbour(distance));
      steps.awaitSignal(call.neighbour(-distance));
      steps.nextRound();
    }
  }
}
