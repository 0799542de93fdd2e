package dev.tutti.transport.tcp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;

/** Reusable objects that packets and frames name by number. */
final class Slots<T> {
  private final IntFunction<T> maker;
  private final List<T> all = new ArrayList<>();
  private final Deque<T> idle = new ArrayDeque<>();

  /** The maker is given the new object's number. */
  Slots(IntFunction<T> maker) {
    this.maker = maker;
  }

  T take() {
    if (idle.isEmpty()) {
      all.add(maker.apply(all.size()));
      return all.getLast();
    }
    return idle.pop();
  }

  void give(T item) {
    idle.push(item);
  }

  T get(int slot) {
    Malformed.unless(slot >= 0 && slot < all.size(), "the number of no message");
    return all.get(slot);
  }

  List<T> all() {
    return all;
  }
}
