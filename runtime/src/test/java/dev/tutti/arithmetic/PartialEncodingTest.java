package dev.tutti.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The bytes that a partial sum takes. */
class PartialEncodingTest {
  private static final int BLOCK = PartialBlock.NUMBERS;
  private static final int HEADER = 4;
  private static final int EXCEPTION = 10;
  private static final byte GUARD = 0x5A;

  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @CsvSource({
    "DOUBLE, NORMAL, 1, 8.01",
    "DOUBLE, NORMAL, 2, 10.02",
    "DOUBLE, NORMAL, 8, 10.03",
    "DOUBLE, NORMAL, 32, 10.06",
    "DOUBLE, SIX_DECADES, 2, 10.5",
    "DOUBLE, SIX_DECADES, 32, 12.02",
    "DOUBLE, THIRTY_DECADES, 2, 16.01",
    "DOUBLE, THIRTY_DECADES, 32, 26.1",
    "FLOAT, NORMAL, 32, 6.06",
    "FLOAT, SIX_DECADES, 32, 8.02",
    "FLOAT, THIRTY_DECADES, 32, 22.1",
    "FLOAT16, NORMAL, 32, 4.06",
    "BFLOAT16, NORMAL, 32, 4.06"
  })
  void staysWithinItsBytesAnElement(Oracle format, Terms kind, int n, double most) {
    int numbers = 8 * BLOCK;
    long bytes = encode(format, numbers, _ -> kind.draw(format, n, random)).length;
    assertThat((double) bytes / numbers).isLessThanOrEqualTo(most);
  }

  @Test
  void growsNoLongerForBeingAddedUpInATree() {
    double[][] terms = new double[4 * BLOCK][];
    Arrays.setAll(terms, _ -> Terms.NORMAL.draw(Oracle.DOUBLE, 32, random));
    try (Operands operands = new Operands(Oracle.DOUBLE, terms.length)) {
      List<MemorySegment> raw = operands.vectors(terms);
      assertThat(tree(operands, raw).byteSize()).isEqualTo(operands.add(raw, List.of()).byteSize());
    }
  }

  @Test
  void hasNoTailsWhereHeadsAreExact() {
    assertThat(encode(Oracle.DOUBLE, BLOCK + 1, i -> new double[] {i, 0.5, -3}))
        .hasSize(2 * HEADER + 8 * (BLOCK + 1));
  }

  /** Some numbers need a tail of one width, and the others none. */
  @ParameterizedTest
  @CsvSource({"2, 0x1p-60", "4, 0x1p-80", "8, 0x1p-100"})
  void takesTailsJustWhenExceptionsWouldBeLonger(int width, double small) {
    int even = width * BLOCK / EXCEPTION;
    for (int needy : new int[] {1, even, even + 1, BLOCK}) {
      assertThat(encode(Oracle.DOUBLE, BLOCK, i -> new double[] {1, i < needy ? small : 0}))
          .hasSize(HEADER + 8 * BLOCK + Math.min(width * BLOCK, EXCEPTION * needy));
    }
  }

  @Test
  void isLaidOutAsDrawn() {
    double[][] terms = {{1, 0x1p-53}, {-2, -0x1p-100}, {4, -0x1p-65}};
    String header = "0200" + "0100";
    String heads = "000000000000f03f" + "00000000000000c0" + "0000000000001040";
    String tails = "0040" + "0000" + "ffff";
    String exception = "0100" + "000000000000b0b9";
    assertThat(HexFormat.of().formatHex(encode(Oracle.DOUBLE, 3, i -> terms[i])))
        .isEqualTo(header + heads + tails + exception);
  }

  @ParameterizedTest
  @EnumSource
  void anOrdinaryScalarFitsBesideItsFrame(Oracle format) {
    try (Operands operands = new Operands(format, 1)) {
      assertThat(operands.sums.usualBytes(1)).isLessThanOrEqualTo(32);
      for (int i = 0; i < 200; i++) {
        assertThat((long) encode(format, 1, _ -> Terms.NORMAL.draw(format, 64, random)).length)
            .isLessThanOrEqualTo(operands.sums.usualBytes(1));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void saysHowMuchRoomItNeedsAndWritesNothingPastWhatItHas(Terms kind) {
    double[][] terms = new double[2 * BLOCK + 3][];
    Arrays.setAll(terms, _ -> kind.draw(Oracle.DOUBLE, 5, random));
    try (Operands operands = new Operands(Oracle.DOUBLE, terms.length)) {
      List<MemorySegment> raw = operands.vectors(terms);
      long[] at = Operands.addresses(raw, List.of());
      MemorySegment whole = operands.add(raw, List.of());
      long length = whole.byteSize();
      MemorySegment room = operands.allocate(length + 64);
      for (long capacity : new long[] {0, 3, HEADER, length / 2, length - 1, length}) {
        room.fill(GUARD);
        assertThat(operands.sums.add(at, 5, 5, terms.length, room.address(), capacity))
            .isEqualTo(length);
        assertThat(room.asSlice(capacity).toArray(JAVA_BYTE)).containsOnly(GUARD);
      }
      assertThat(room.asSlice(0, length).mismatch(whole)).isEqualTo(-1);
    }
  }

  @Test
  void aSumOfNoElementsIsEmpty() {
    try (Operands operands = new Operands(Oracle.DOUBLE, 0)) {
      assertThat(operands.add(List.of(operands.allocate(0)), List.of()).byteSize()).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theVectorKernelWritesWhatItsTwinDoes(Oracle format) {
    for (Terms kind : Terms.values()) {
      for (int n : new int[] {3, 4, 11}) {
        double[][] terms = new double[BLOCK + random.nextInt(1, 40)][];
        Arrays.setAll(terms, _ -> kind.draw(format, n, random));
        try (Operands operands = new Operands(format, terms.length)) {
          List<MemorySegment> raw = operands.vectors(terms);
          assertThat(outputs(operands, format, raw, VectorStrips.INSTANCE))
              .as("%s terms of %s", n, kind)
              .isEqualTo(outputs(operands, format, raw, ScalarStrips.INSTANCE));
        }
      }
    }
  }

  /** The sum of all vectors but the first; that of the first and this sum; and the last rounded. */
  private static byte[] outputs(
      Operands operands, Oracle oracle, List<MemorySegment> raw, StripKernel kernel) {
    Format format = oracle.element().format();
    long numbers = operands.elements;
    long room = operands.sums.maxBytes(numbers);
    MemorySegment memory = operands.allocate(3 * room);
    long[] others = Operands.addresses(raw.subList(1, raw.size()), List.of());
    long end = memory.address();
    end +=
        PartialAdder.open(format, kernel, others, others.length, others.length)
            .encode(numbers, end, room);
    long[] both = {raw.getFirst().address(), memory.address()};
    end += PartialAdder.open(format, kernel, both, 1, 2).encode(numbers, end, room);
    PartialAdder.open(format, kernel, both, 1, 2).round(numbers, end);
    return memory.asSlice(0, end - memory.address() + numbers * format.width).toArray(JAVA_BYTE);
  }

  private static MemorySegment tree(Operands operands, List<MemorySegment> raw) {
    int half = raw.size() / 2;
    return half == 1
        ? operands.add(raw, List.of())
        : operands.add(
            List.of(),
            List.of(
                tree(operands, raw.subList(0, half)),
                tree(operands, raw.subList(half, raw.size()))));
  }

  private static byte[] encode(Oracle format, int numbers, IntFunction<double[]> termsOfNumber) {
    double[][] terms = new double[numbers][];
    Arrays.setAll(terms, termsOfNumber);
    try (Operands operands = new Operands(format, numbers)) {
      return operands.add(operands.vectors(terms), List.of()).toArray(JAVA_BYTE);
    }
  }
}
