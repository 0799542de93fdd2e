package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.List;

/**
 * Each rank adds its input to the prefix from below, and passes it up. P - 1 steps, but only n
 * elements and n operations a rank, and the slices of a long vector follow each other up the chain.
 * See Sanders and Träff, "Parallel prefix (scan) algorithms for MPI", 2006.
 */
final class Chain {
  private Chain() {}

  static void scan(Call call, Steps steps) {
    Region prefix = call.input();
    if (call.rank() > 0) {
      Partials.combine(call, steps, call.input(), call.rank() - 1, call.output());
      steps.nextRound();
      prefix = call.output();
    }
    if (call.rank() + 1 < call.size()) {
      steps.send(call.rank() + 1, prefix);
    }
    steps.copy(prefix, call.output());
  }

  static void exscan(Call call, Steps steps) {
    if (call.rank() > 0) {
      steps.receive(call.rank() - 1, call.output());
    }
    if (call.rank() + 1 < call.size()) {
      Region prefix = call.input();
      if (call.rank() > 0) {
        prefix = steps.temporary(prefix.count());
        steps.reduce(List.of(call.output(), call.input()), prefix);
        steps.nextRound();
      }
      steps.send(call.rank() + 1, prefix);
    }
  }
}
