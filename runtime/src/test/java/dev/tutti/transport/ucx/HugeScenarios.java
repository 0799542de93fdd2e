package dev.tutti.transport.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.memory.Span;
import dev.tutti.transport.Delivery;
import dev.tutti.transport.Help;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What takes too much memory and time to be run on every library and lane. */
final class HugeScenarios extends Scenarios {
  private static final long BYTES = (2L << 30) + (1 << 20) + 8;
  private static final long STRIDE = 4096;

  /** One segment serves both ends: the message moves down by a word, over what has been sent. */
  @Scenario
  void aMessageLongerThanAnIntCanCountArrives() throws IOException {
    try (Pair pair = new Pair();
        Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(BYTES + Long.BYTES, Long.BYTES);
      for (long at = 0; at < BYTES; at += STRIDE) {
        memory.set(JAVA_LONG, at + Long.BYTES, ~at);
      }
      Span source = new Span();
      source.bind(memory.asSlice(Long.BYTES), BYTES, 1, false, "the source");
      Span target = new Span();
      target.bind(memory, BYTES, 1, true, "the target");

      pair.offer(0, source, Delivery.STANDARD);
      pair.open.add(pair.in.accept(pair.keepFrame(), target, 0, BYTES, Help.NONE));
      pair.await(pair.open::isEmpty);

      long wrong = 0;
      for (long at = 0; at < BYTES; at += STRIDE) {
        wrong += memory.get(JAVA_LONG, at) == ~at ? 0 : 1;
      }
      assertThat(wrong).isZero();
    }
  }
}
