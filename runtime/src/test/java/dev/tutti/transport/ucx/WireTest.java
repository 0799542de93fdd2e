package dev.tutti.transport.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.memory.Raw;
import dev.tutti.memory.Span;
import dev.tutti.transport.Frame;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class WireTest {
  @Test
  void whateverPassesTheCheckMakesAFrameWithinWhatWasReceived() {
    SplittableRandom random = new SplittableRandom(3);
    int valid = 0;
    try (Arena arena = Arena.ofConfined()) {
      long frame = arena.allocate(Frame.BYTES, Long.BYTES).address();
      long header = arena.allocate(2 * Wire.MAX_PAYLOAD_BYTES, Long.BYTES).address();
      for (int i = 0; i < 200_000; i++) {
        Wire.writeHeader(header, random.nextInt(5), false, 0, Rank.CHANNEL, i, Rank.SIGNATURE);
        Wire.writeTerms(header, random.nextLong() >> random.nextInt(64), i, random.nextInt(6));
        if (random.nextBoolean()) {
          Raw.putInt(header + random.nextInt(36), random.nextInt());
        }
        long length = random.nextInt(random.nextBoolean() ? 40 : 2 * Wire.MAX_PAYLOAD_BYTES);
        if (Wire.isValid(header, length) && Wire.kind(header) != Wire.CREDIT) {
          valid++;
          Wire.toFrame(header, length, frame);
          checkFrame(frame, header, length);
        }
      }
    }
    assertThat(valid).isGreaterThan(10_000);
  }

  private static void checkFrame(long frame, long header, long length) {
    assertThat(Frame.isOffer(frame)).isEqualTo(Wire.kind(header) == Wire.OFFER);
    if (Frame.isOffer(frame)) {
      assertThat(Frame.bytes(frame)).isBetween(0L, Span.MAX_BYTES);
    } else {
      assertThat(Frame.bytes(frame))
          .isBetween(0L, (long) Wire.MAX_PAYLOAD_BYTES)
          .isEqualTo(length - Wire.HEADER_BYTES);
      assertThat(Frame.payload(frame)).isIn(Frame.body(frame), header + Wire.HEADER_BYTES);
    }
  }
}
