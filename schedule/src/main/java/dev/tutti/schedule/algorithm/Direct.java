package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;

/**
 * Every block goes straight from the rank that has it to the ranks that want it, in one round. No
 * byte moves twice, at the price of up to P - 1 messages a rank. Each rank starts with its
 * neighbour, so that they do not all turn to the same peer.
 */
final class Direct {
  private Direct() {}

  static void barrier(Call call, Steps steps) {
    for (int i = 1; i < call.size(); i++) {
      steps.signal(call.neighbour(i));
      steps.awaitSignal(call.neighbour(-i));
    }
  }

  static void broadcast(Call call, Steps steps) {
    if (call.rank() != call.root()) {
      steps.receive(call.root(), call.output());
      return;
    }
    for (int i = 1; i < call.size(); i++) {
      steps.send(call.neighbour(i), call.output());
    }
  }

  static void gather(Call call, Steps steps) {
    if (call.rank() != call.root()) {
      steps.send(call.root(), call.input());
      return;
    }
    for (int i = 1; i < call.size(); i++) {
      steps.receive(call.neighbour(i), call.output(call.neighbour(i)));
    }
    steps.copy(call.input(), call.output(call.rank()));
  }

  static void scatter(Call call, Steps steps) {
    if (call.rank() != call.root()) {
      steps.receive(call.root(), call.output());
      return;
    }
    for (int i = 1; i < call.size(); i++) {
      steps.send(call.neighbour(i), call.input(call.neighbour(i)));
    }
    steps.copy(call.input(call.rank()), call.output());
  }

  static void allgather(Call call, Steps steps) {
    for (int i = 1; i < call.size(); i++) {
      steps.send(call.neighbour(i), call.input());
      steps.receive(call.neighbour(-i), call.output(call.neighbour(-i)));
    }
    steps.copy(call.input(), call.output(call.rank()));
  }

  static void alltoall(Call call, Steps steps) {
    for (int i = 1; i < call.size(); i++) {
      steps.send(call.neighbour(i), call.input(call.neighbour(i)));
      steps.receive(call.neighbour(-i), call.output(call.neighbour(-i)));
    }
    Region own = call.input(call.rank());
    steps.copy(own, call.output(call.rank()));
  }
}
