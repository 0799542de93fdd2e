package dev.tutti.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.nativeOrder;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever arrives is either refused or harmless. */
@SuppressWarnings("NullAway.Init") // JUnit calls fence.
class PartialFuzzTest {
  private static final int MAX_NUMBERS = PartialBlock.NUMBERS + 40;
  private static final int ORIGINALS = 40;
  private static final int MUTANTS_EACH = 25;

  /** Several times a thread's strips with every level in use. */
  private static final long MAX_ALLOCATED_BYTES = 1 << 20;

  private static final double[] AWKWARD = {
    Double.MAX_VALUE, -Double.MAX_VALUE, Double.MIN_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0, 0.0, -0.0
  };

  private static Fenced input;
  private static Fenced output;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final SplittableRandom random = new SplittableRandom(1);

  @BeforeAll
  static void fence() throws Throwable {
    input = new Fenced(1 << 20);
    output = new Fenced(1 << 20);
  }

  @ParameterizedTest
  @EnumSource
  void survivesDamagedMessages(Oracle format) {
    int accepted = 0;
    for (int i = 0; i < ORIGINALS; i++) {
      double[][] terms = new double[anyLength()][];
      Terms kind = Terms.any(random);
      Arrays.setAll(terms, _ -> kind.draw(format, 6, random));
      try (Operands operands = new Operands(format, terms.length)) {
        byte[] original = operands.add(operands.vectors(terms), List.of()).toArray(JAVA_BYTE);
        for (int k = 0; k < MUTANTS_EACH; k++) {
          accepted += offer(format, operands, mutate(original)) ? 1 : 0;
        }
      }
    }
    assertThat(accepted).isBetween(ORIGINALS * MUTANTS_EACH / 4, ORIGINALS * MUTANTS_EACH * 3 / 4);
  }

  @ParameterizedTest
  @EnumSource
  void survivesAnyContentBehindGoodHeaders(Oracle format) {
    for (int i = 0; i < 300; i++) {
      int numbers = anyLength();
      try (Operands operands = new Operands(format, numbers)) {
        assertThat(offer(format, operands, forge(format, numbers))).isTrue();
      }
    }
  }

  @Test
  void refusesNoise() {
    try (Operands operands = new Operands(Oracle.DOUBLE, 3)) {
      for (int i = 0; i < 2000; i++) {
        assertThat(offer(Oracle.DOUBLE, operands, noise(random.nextInt(100)))).isFalse();
      }
    }
  }

  @Test
  void refusesEveryOtherLengthAndCount() {
    double[][] terms = new double[MAX_NUMBERS][];
    Arrays.setAll(terms, _ -> Terms.THIRTY_DECADES.draw(Oracle.DOUBLE, 4, random));
    try (Operands operands = new Operands(Oracle.DOUBLE, MAX_NUMBERS)) {
      byte[] whole = operands.add(operands.vectors(terms), List.of()).toArray(JAVA_BYTE);
      for (int length = 0; length < whole.length + 20; length++) {
        assertThat(offer(Oracle.DOUBLE, operands, Arrays.copyOf(whole, length)))
            .isEqualTo(length == whole.length);
      }
      long address = input.atEnd(whole.length).copyFrom(MemorySegment.ofArray(whole)).address();
      for (long elements : new long[] {0, 1, MAX_NUMBERS - 1, MAX_NUMBERS + 1, 1L << 40}) {
        assertThat(operands.sums.isWellFormed(address, whole.length, elements)).isFalse();
      }
      assertThat(operands.sums.isWellFormed(address, -1, MAX_NUMBERS)).isFalse();
    }
  }

  @Test
  void refusesAnOddTailAndMoreExceptionsThanAnySumNeeds() {
    try (Operands operands = new Operands(Oracle.DOUBLE, 1)) {
      for (int width = 0; width <= 16; width++) {
        assertThat(offer(Oracle.DOUBLE, operands, scalar(width, 0)))
            .isEqualTo(List.of(0, 2, 4, 8).contains(width));
      }
      assertThat((long) scalar(8, 40).length).isEqualTo(operands.sums.maxBytes(1));
      assertThat(offer(Oracle.DOUBLE, operands, scalar(8, 40))).isTrue();
      assertThat(offer(Oracle.DOUBLE, operands, scalar(8, 41))).isFalse();
    }
  }

  /** Returns whether the message is well formed. If so, its sum with itself must be too. */
  private boolean offer(Oracle format, Operands operands, byte[] message) {
    PartialSums sums = operands.sums;
    long elements = operands.elements;
    MemorySegment place =
        random.nextInt(4) == 0 ? input.atStart(message.length) : input.atEnd(message.length);
    place.copyFrom(MemorySegment.ofArray(message));
    if (!sums.isWellFormed(place.address(), message.length, elements)) {
      return false;
    }
    long[] at = {place.address(), place.address(), place.address()};
    int n = random.nextInt(1, at.length + 1);
    sums.round(at, 0, n, elements, output.atEnd(elements * format.element().width()).address());
    long length = sums.add(at, 0, n, elements, output.atEnd(0).address(), 0);
    long target = output.atEnd(length).address();
    assertThat(sums.add(at, 0, n, elements, target, length)).isEqualTo(length);
    assertThat(sums.isWellFormed(target, length, elements)).isTrue();

    // Vector code allocates until it is compiled, so only its twin can be held to a bound.
    long before = threads.getCurrentThreadAllocatedBytes();
    PartialAdder.open(format.element().format(), ScalarStrips.INSTANCE, at, 0, n)
        .encode(elements, output.atEnd(0).address(), 0);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(MAX_ALLOCATED_BYTES);
    return true;
  }

  private int anyLength() {
    return random.nextInt(8) == 0 ? MAX_NUMBERS - random.nextInt(42) : random.nextInt(1, 20);
  }

  private byte[] mutate(byte[] original) {
    byte[] bytes = original.clone();
    for (int changes = random.nextInt(1, 4); changes > 0 && bytes.length > 0; changes--) {
      int at = random.nextInt(bytes.length);
      switch (random.nextInt(6)) {
        case 0 -> bytes = Arrays.copyOf(bytes, Math.max(bytes.length + random.nextInt(-20, 21), 0));
        case 1 -> bytes[at % 4] = (byte) random.nextInt(10);
        case 2 -> Arrays.fill(bytes, at, Math.min(at + 16, bytes.length), (byte) -1);
        default -> bytes[at] ^= (byte) (1 << random.nextInt(8));
      }
    }
    return bytes;
  }

  /** Exceptions are in any order, scaled or not, and may belong to no number. */
  private byte[] forge(Oracle format, int numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(500 * numbers).order(nativeOrder());
    for (int left = numbers; left > 0; left -= PartialBlock.NUMBERS) {
      int count = PartialBlock.count(left);
      int width = (1 << random.nextInt(4)) & ~1;
      int exceptions = random.nextInt(40 * count + 1) >> random.nextInt(8);
      int indexes = List.of(1, count, 1 << 15).get(random.nextInt(3));
      bytes.putInt(width | (exceptions << 16));
      bytes.put(noise(count * (format.element().width() + width)));
      for (int e = 0; e < exceptions; e++) {
        bytes.putShort((short) (random.nextInt(indexes) | (random.nextInt(2) << 15)));
        bytes.putDouble(
            random.nextInt(20) == 0
                ? AWKWARD[random.nextInt(AWKWARD.length)]
                : Double.longBitsToDouble(random.nextLong()));
      }
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  private static byte[] scalar(int width, int exceptions) {
    return ByteBuffer.allocate(4 + 8 + width + 10 * exceptions)
        .order(nativeOrder())
        .putInt(width | (exceptions << 16))
        .array();
  }

  private byte[] noise(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
