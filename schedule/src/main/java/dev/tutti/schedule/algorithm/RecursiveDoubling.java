package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;

/**
 * In round k each rank combines its partial result with that of a rank 2^k away, so the run of
 * ranks that it covers doubles. About log P rounds of n elements, in rank order. For allreduce:
 * Thakur, Rabenseifner and Gropp, "Optimization of collective communication operations in MPICH",
 * 2005. For scan: Hillis and Steele, "Data parallel algorithms", 1986.
 */
final class RecursiveDoubling {
  private RecursiveDoubling() {}

  static void allreduce(Call call, Steps steps) {
    Hypercube cube = new Hypercube(call);
    if (cube.sitsOut()) {
      cube.delegate(steps);
      return;
    }
    Region partial = cube.enter(steps);
    Partials partials = new Partials(steps, partial.count());
    for (int bit = 1; bit < cube.corners(); bit *= 2) {
      boolean intoOutput = 2 * bit == cube.corners() && !partial.equals(call.output());
      Region sum = intoOutput ? call.output() : partials.next(partial.count());
      steps.send(cube.partner(bit), partial);
      Partials.combine(call, steps, partial, cube.partner(bit), sum);
      steps.nextRound();
      partial = sum;
    }
    cube.leave(steps, partial);
  }

  static void scan(Call call, Steps steps) {
    scanFrom(0, call, steps, call.input());
  }

  /** Moves every input up by one rank, and then scans without rank 0. */
  static void exscan(Call call, Steps steps) {
    if (call.rank() + 1 < call.size()) {
      steps.send(call.rank() + 1, call.input());
    }
    if (call.rank() > 0) {
      Region below = steps.receive(call.rank() - 1, call.input().count());
      steps.nextRound();
      scanFrom(1, call, steps, below);
    }
  }

  private static void scanFrom(int lowest, Call call, Steps steps, Region own) {
    int below = call.rank() - lowest;
    Partials partials = new Partials(steps, own.count());
    Region partial = own;
    for (int distance = 1; distance < call.size() - lowest; distance *= 2) {
      if (call.rank() + distance < call.size()) {
        steps.send(call.rank() + distance, partial);
      }
      if (distance <= below) {
        Region sum = 2 * distance > below ? call.output() : partials.next(own.count());
        Partials.combine(call, steps, partial, call.rank() - distance, sum);
        partial = sum;
      }
      steps.nextRound();
    }
    steps.copy(partial, call.output());
  }
}
