package dev.tutti.plan;

import static java.util.Objects.requireNonNull;

import dev.tutti.arithmetic.PartialSums;
import dev.tutti.engine.Engine;
import dev.tutti.memory.BlockPool;
import dev.tutti.memory.Span;
import dev.tutti.plan.Instruction.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The exact partial sums of one {@link Run}, and the operands of the next sum that involves any.
 * How long a partial sum is depends on the data, so each has a block of its own that can grow.
 */
final class Partials {
  private static final class Stored {
    final Span sum = new Span();
    long capacity;
  }

  private final Run run;
  private final Engine engine;
  private final BlockPool pool;
  private final List<Stored> stored = new ArrayList<>();

  /** The raw operands, followed by the encoded ones. */
  private long[] operands = new long[4];

  private int raw;
  private int count;

  /** Blocks that stand in for private operands, since the arithmetic works on addresses. */
  private long[] borrowed = new long[2];

  private int borrowedCount;

  Partials(Run run, Engine engine) {
    this.run = run;
    this.engine = engine;
    this.pool = engine.pool();
  }

  Span get(int index) {
    return stored.get(index).sum;
  }

  /** Makes room for a partial sum of so many bytes, and forgets the one that was there. */
  Span resize(int index, long bytes) {
    while (stored.size() <= index) {
      stored.add(new Stored());
    }
    Stored place = stored.get(index);
    long address = place.sum.start();
    if (place.capacity < bytes) {
      free(place);
      place.capacity = Long.highestOneBit(2 * bytes - 1);
      address = pool.take(place.capacity);
    }
    place.sum.bindShared(address, bytes);
    return place.sum;
  }

  /** Carries out a {@link Instruction#SUM} whose messages are all in view. */
  void sum(Instruction step, Inbox inbox) {
    for (Place operand : step.operands) {
      int index = operand.index();
      if (operand.buffer() == Place.PARTIAL) {
        addEncoded(get(index).start());
      } else if (operand.buffer() != Place.MESSAGE) {
        addRaw(run.span(operand), run.offset(operand), step.bytes);
      } else if (step.routes[index].partial) {
        check(step.routes[index], inbox.address(index), inbox.bytes(index), step.number);
        addEncoded(inbox.address(index));
      } else {
        addRaw(inbox.address(index) + operand.offset());
      }
    }
    if (step.to.buffer() == Place.PARTIAL) {
      store(step.number, step.to.index());
    } else {
      round(step.number, step.bytes, run.span(step.to), run.offset(step.to));
    }
    forget(step.bytes);
  }

  /** Fails the job unless what a {@link Instruction#RECEIVE} has stored is a partial sum. */
  void checkReceived(Instruction step) {
    Span sum = get(step.to.index());
    check(step.routes[0], sum.start(), sum.bytes(), step.number);
  }

  /** Gives all blocks back, at the end of a call. */
  void clear() {
    for (int i = 0; i < stored.size(); i++) {
      free(stored.get(i));
    }
  }

  private void check(Route from, long address, long bytes, long elements) {
    if (!sums().isWellFormed(address, bytes, elements)) {
      throw engine.fail(
          "rank %d sent rank %d a damaged partial sum"
              .formatted(from.peer(engine).rank(), engine.rank()));
    }
  }

  private PartialSums sums() {
    return requireNonNull(run.plan().shape.sums);
  }

  private void addEncoded(long address) {
    if (count == operands.length) {
      operands = Arrays.copyOf(operands, 2 * count);
    }
    operands[count++] = address;
  }

  /** An exact sum does not depend on the order of its operands. */
  private void addRaw(long address) {
    addEncoded(address);
    operands[count - 1] = operands[raw];
    operands[raw++] = address;
  }

  private void addRaw(Span span, long offset, long bytes) {
    long address = span.start() + offset;
    if (!span.isShared()) {
      address = borrow(bytes);
      span.read(offset, address, bytes);
    }
    addRaw(address);
  }

  private void store(long elements, int index) {
    long length = sums().usualBytes(elements);
    long capacity;
    do {
      long address = resize(index, length).start();
      capacity = stored.get(index).capacity;
      length = sums().add(operands, raw, count, elements, address, capacity);
    } while (length > capacity);
    resize(index, length);
  }

  private void round(long elements, long bytes, Span to, long offset) {
    long target = to.isShared() ? to.start() + offset : borrow(bytes);
    sums().round(operands, raw, count, elements, target);
    if (!to.isShared()) {
      to.write(target, offset, bytes);
    }
  }

  private void free(Stored place) {
    if (place.capacity > 0) {
      pool.give(place.sum.start(), place.capacity);
      place.capacity = 0;
    }
  }

  private long borrow(long bytes) {
    if (borrowedCount == borrowed.length) {
      borrowed = Arrays.copyOf(borrowed, 2 * borrowedCount);
    }
    borrowed[borrowedCount] = pool.take(bytes);
    return borrowed[borrowedCount++];
  }

  private void forget(long bytes) {
    while (borrowedCount > 0) {
      pool.give(borrowed[--borrowedCount], bytes);
    }
    raw = 0;
    count = 0;
  }
}
