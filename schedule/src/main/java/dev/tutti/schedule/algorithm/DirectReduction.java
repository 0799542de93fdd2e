package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Each rank owns a part of the vector, reads that part of every raw input, and reduces them in one
 * step. Two rounds of P - 1 messages and 2n(P - 1)/P elements a rank: bandwidth-optimal, and exact.
 */
final class DirectReduction {
  private DirectReduction() {}

  static void reduceScatter(Call call, Steps steps) {
    steps.reduce(collect(call, steps, call::input), call.output());
  }

  static void allreduce(Call call, Steps steps) {
    int size = call.size();
    Region own = call.output().part(call.rank(), size);
    steps.reduce(collect(call, steps, owner -> call.input().part(owner, size)), own);
    steps.nextRound();
    for (int i = 1; i < size; i++) {
      steps.send(call.neighbour(i), own);
      steps.receive(call.neighbour(-i), call.output().part(call.neighbour(-i), size));
    }
  }

  static void reduce(Call call, Steps steps) {
    int size = call.size();
    boolean isRoot = call.rank() == call.root();
    List<Region> operands = collect(call, steps, owner -> call.input().part(owner, size));
    Region own =
        isRoot
            ? call.output().part(call.rank(), size)
            : steps.temporary(operands.getFirst().count());
    steps.reduce(operands, own);
    steps.nextRound();
    if (!isRoot) {
      steps.send(call.root(), own);
      return;
    }
    for (int i = 1; i < size; i++) {
      steps.receive(call.neighbour(i), call.output().part(call.neighbour(i), size));
    }
  }

  /** Sends each owner its part, and returns every rank's input for this rank's part, by rank. */
  static List<Region> collect(Call call, Steps steps, IntFunction<Region> partOf) {
    for (int i = 1; i < call.size(); i++) {
      steps.send(call.neighbour(i), partOf.apply(call.neighbour(i)));
    }
    Region own = partOf.apply(call.rank());
    List<Region> operands = new ArrayList<>();
    for (int rank = 0; rank < call.size(); rank++) {
      operands.add(rank == call.rank() ? own : steps.receive(rank, own.count()));
    }
    return operands;
  }
}
