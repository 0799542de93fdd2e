package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;

/**
 * Every rank that wants a result reads all the raw inputs for it and reduces them itself. One round
 * and up to (P - 1)n elements a rank: the least latency, and exact.
 */
final class OneShot {
  private OneShot() {}

  static void allreduce(Call call, Steps steps) {
    steps.reduce(DirectReduction.collect(call, steps, _ -> call.input()), call.output());
  }

  static void reduce(Call call, Steps steps) {
    if (call.rank() != call.root()) {
      steps.send(call.root(), call.input());
      return;
    }
    List<Region> operands = new ArrayList<>();
    for (int rank = 0; rank < call.size(); rank++) {
      operands.add(rank == call.rank() ? call.input() : steps.receive(rank, call.input().count()));
    }
    steps.reduce(operands, call.output());
  }

  static void scan(Call call, Steps steps) {
    List<Region> operands = lowerInputs(call, steps);
    operands.add(call.input());
    steps.reduce(operands, call.output());
  }

  static void exscan(Call call, Steps steps) {
    List<Region> operands = lowerInputs(call, steps);
    if (!operands.isEmpty()) {
      steps.reduce(operands, call.output());
    }
  }

  private static List<Region> lowerInputs(Call call, Steps steps) {
    for (int higher = call.rank() + 1; higher < call.size(); higher++) {
      steps.send(higher, call.input());
    }
    List<Region> operands = new ArrayList<>();
    for (int lower = 0; lower < call.rank(); lower++) {
      operands.add(steps.receive(lower, call.input().count()));
    }
    return operands;
  }
}
