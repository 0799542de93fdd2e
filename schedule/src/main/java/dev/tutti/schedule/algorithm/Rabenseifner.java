package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;

/**
 * A reduce-scatter by recursive halving, then an allgather that retraces it. On a power of two it
 * takes 2 log P rounds and 2n(P - 1)/P elements a rank. The nearest partner comes first, which
 * keeps rank order. Rabenseifner, "Optimization of collective reduction operations", 2004.
 */
final class Rabenseifner {
  private Rabenseifner() {}

  static void allreduce(Call call, Steps steps) {
    Hypercube cube = new Hypercube(call);
    if (cube.sitsOut()) {
      cube.delegate(steps);
      return;
    }
    cube.leave(steps, halve(cube, steps, 1, cube.enter(steps), call.output()));
  }

  /** Completes {@code partial} over the bits from {@code bit} up, and returns where it then is. */
  private static Region halve(Hypercube cube, Steps steps, int bit, Region partial, Region result) {
    if (bit == cube.corners()) {
      return partial;
    }
    int partner = cube.partner(bit);
    int kept = cube.call().rank() < partner ? 0 : 1;
    Region half = result.part(kept, 2);
    steps.send(partner, partial.part(1 - kept, 2));
    Partials.combine(cube.call(), steps, partial.part(kept, 2), partner, half);
    steps.nextRound();

    steps.send(partner, halve(cube, steps, 2 * bit, half, half));
    steps.receive(partner, result.part(1 - kept, 2));
    steps.nextRound();
    return result;
  }
}
