package dev.tutti.arithmetic;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/** However terms are grouped into partial sums, the result is the true sum rounded once. */
class PartialSumsTest {
  /** Whole vectors of any processor, and a few numbers more. */
  private static final int EDGE_LENGTH = 19;

  @Example
  void onlyExactFloatingPointSumsHaveThem() {
    for (Element element : Element.values()) {
      for (Operator operator : element.operators()) {
        assertThat(Reductions.of(element, operator, false).partialSums()).isNull();
        assertThat(Reductions.of(element, operator, true).partialSums() != null)
            .isEqualTo(element.isFloating() && operator == Operator.SUM);
      }
    }
  }

  @Property(tries = 500, seed = "1", shrinking = ShrinkingMode.OFF)
  void anyTreeGivesTheTrueSumRoundedOnce(
      @ForAll Oracle format,
      @ForAll Terms kind,
      @ForAll @IntRange(min = 1, max = 40) int n,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][] terms = new double[random.nextInt(1, 80)][];
    Arrays.setAll(terms, i -> kind.draw(format, n, random));
    checkTrees(format, format.element(), terms, random);
  }

  @Property(tries = 60, seed = "2", shrinking = ShrinkingMode.OFF)
  void blocksOfOneSumMayHoldDifferentKindsOfData(
      @ForAll Oracle format, @ForAll @IntRange(min = 2, max = 7) int n, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][] terms = new double[3 * PartialBlock.NUMBERS + random.nextInt(-1, 2)][];
    Terms kind = Terms.NORMAL;
    for (int i = 0; i < terms.length; i++) {
      if (random.nextInt(300) == 0) {
        kind = kind == Terms.NORMAL ? Terms.any(random) : Terms.NORMAL;
      }
      terms[i] = (random.nextInt(100) == 0 ? Terms.any(random) : kind).draw(format, n, random);
    }
    checkTrees(format, format.element(), terms, random);
  }

  @Property(tries = 22, seed = "3", shrinking = ShrinkingMode.OFF)
  void addsComplexNumbersByComponent(@ForAll boolean wide, @ForAll Terms kind) {
    SplittableRandom random = new SplittableRandom(3);
    Oracle format = wide ? Oracle.DOUBLE : Oracle.FLOAT;
    double[][] terms = new double[PartialBlock.NUMBERS + 6][];
    Arrays.setAll(terms, i -> kind.draw(format, 5, random));
    checkTrees(format, wide ? Element.DOUBLE_COMPLEX : Element.FLOAT_COMPLEX, terms, random);
  }

  @Property
  void takesHundredsOfOperands(@ForAll Oracle format, @ForAll Terms kind) {
    SplittableRandom random = new SplittableRandom(4);
    double[][] terms = new double[9][];
    Arrays.setAll(terms, i -> kind.draw(format, 320, random));
    try (Operands operands = new Operands(format, terms.length)) {
      List<MemorySegment> raw = operands.vectors(terms);
      List<MemorySegment> partials = new ArrayList<>();
      for (int i = 128; i < raw.size(); i += 3) {
        partials.add(operands.add(raw.subList(i, i + 3), List.of()));
      }
      MemorySegment all = operands.add(raw.subList(0, 128), partials);
      assertThat(operands.round(raw.subList(0, 128), partials))
          .isEqualTo(operands.round(List.of(), List.of(all)))
          .isEqualTo(expected(format, terms));
    }
  }

  /** Cancelling the terms one by one, from the largest, brings every bit of the sum into view. */
  @Example
  void keepsEveryBitOfASumThatFillsTheWholeRange() {
    SplittableRandom random = new SplittableRandom(5);
    double[] terms =
        DoubleStream.concat(
                DoubleStream.of(Double.MAX_VALUE, Double.MAX_VALUE, Double.MAX_VALUE),
                IntStream.range(0, 300)
                    .mapToDouble(i -> Math.scalb(random.nextDouble(1, 2), 1023 - 7 * i)))
            .toArray();
    try (Operands operands = new Operands(Oracle.DOUBLE, 1)) {
      MemorySegment sum = operands.add(operands.vectors(new double[][] {terms}), List.of());
      for (int i = 0; i < terms.length; i++) {
        double left = Oracle.DOUBLE.sum(Arrays.copyOfRange(terms, i, terms.length));
        assertThat(operands.round(List.of(), List.of(sum)))
            .containsExactly(Oracle.DOUBLE.encode(left));
        sum = operands.add(operands.vectors(new double[][] {{-terms[i]}}), List.of(sum));
      }
    }
  }

  @Example
  void keepsEverySixteenBitValue() {
    for (Oracle format : List.of(Oracle.FLOAT16, Oracle.BFLOAT16)) {
      long[] values = LongStream.range(0, 1 << 16).toArray();
      try (Operands operands = new Operands(format, values.length)) {
        MemorySegment sum = operands.add(List.of(operands.vector(values)), List.of());
        assertThat(operands.round(List.of(), List.of(sum)))
            .isEqualTo(Arrays.stream(values).map(v -> format.encode(format.decode(v))).toArray());
      }
    }
  }

  @Property
  void makesEveryNanCanonical(@ForAll Oracle format) {
    try (Operands operands = new Operands(format, 2)) {
      List<MemorySegment> nans =
          List.of(operands.vector(new long[] {-1, format.encode(POSITIVE_INFINITY) + 1}));
      List<MemorySegment> sum = List.of(operands.add(nans, List.of()));
      assertThat(operands.round(nans, List.of())).containsOnly(format.encode(NaN));
      assertThat(operands.round(List.of(), sum)).containsOnly(format.encode(NaN));
      assertThat(operands.round(nans, sum)).containsOnly(format.encode(NaN));
    }
  }

  @Property
  void letsAnInfinityOutweighFiniteTerms(@ForAll Oracle format) {
    double max = format.maxValue();
    expect(format, POSITIVE_INFINITY, POSITIVE_INFINITY, -max, -max);
    expect(format, NEGATIVE_INFINITY, max, max, NEGATIVE_INFINITY);
    expect(format, NaN, POSITIVE_INFINITY, 1, NEGATIVE_INFINITY);
    expect(format, NaN, NaN, max, max);
  }

  @Property
  void isNegativeZeroOnlyIfEveryTermIs(@ForAll Oracle format) {
    double max = format.maxValue();
    expect(format, -0.0, -0.0);
    expect(format, -0.0, -0.0, -0.0, -0.0);
    expect(format, 0.0, -0.0, 0.0, -0.0);
    expect(format, 0.0, -1, 1, -0.0);
    expect(format, 0.0, -max, -max, max, max, -0.0);
    expect(format, 0.0, -1, -format.minValue(), 1, format.minValue());
  }

  /** Its neighbours decide the width of a number's tail, and how many levels it passes through. */
  @Property
  void keepsANegativeZeroAmongAnyNeighbours(@ForAll Oracle format, @ForAll Terms kind) {
    SplittableRandom random = new SplittableRandom(6);
    double[][] terms = new double[70][];
    double[] zeros = DoubleStream.generate(() -> -0.0).limit(12).toArray();
    Arrays.setAll(terms, i -> i % 23 == 0 ? zeros : kind.draw(format, zeros.length, random));
    checkTrees(format, format.element(), terms, random);
  }

  @Property
  void overflowsOnlyIfTheTrueSumDoes(@ForAll Oracle format) {
    double max = format.maxValue();
    double halfUnit = Math.scalb(1.0, format.maxExponent() - format.precision());
    expect(format, max, max, max, -max);
    expect(format, POSITIVE_INFINITY, max, halfUnit, 0);
    expect(format, max, max, halfUnit, -format.minValue());
    expect(format, NEGATIVE_INFINITY, -max, -max, -max);
    expect(format, format.minValue(), max, max, format.minValue(), -max, -max);
    // The sum is finite, but a step of its two-sum is not.
    expect(format, format.sum(max, -3 * halfUnit), max, -3 * halfUnit, 0);
  }

  @Property
  void letsTheSmallestTermBreakATie(@ForAll Oracle format) {
    double halfUnit = Math.scalb(1.0, -format.precision());
    expect(format, 1, 1, halfUnit, 0);
    expect(format, 1 + 2 * halfUnit, 1, halfUnit, format.minValue());
    expect(format, 1 + 4 * halfUnit, 1 + 2 * halfUnit, halfUnit, 0);
    expect(format, 1 + 2 * halfUnit, 1 + 2 * halfUnit, halfUnit, -format.minValue());
    expect(format, 1 - halfUnit, 1, -halfUnit / 2, -format.minValue());
  }

  /** A small term at every distance from a large one, so at both ends of each width of tail. */
  @Property
  void losesNoBitAtTheLimitOfATail(@ForAll Oracle format, @ForAll boolean tiny) {
    double large = tiny ? Math.scalb(format.minValue(), format.precision() + 20) : 1;
    try (Operands operands = new Operands(format, 2)) {
      List<MemorySegment> minus = operands.vectors(new double[][] {{-large}, {-large}});
      for (double small = large;
          small > large * 0x1p-120 && small >= format.minValue();
          small /= 2) {
        double[][] terms = {{large, small}, {large, -small}};
        MemorySegment sum = operands.add(operands.vectors(terms), List.of());
        assertThat(operands.round(minus, List.of(sum)))
            .containsExactly(format.encode(small), format.encode(-small));
      }
    }
  }

  @Property
  void addsSubnormalsExactly(@ForAll Oracle format) {
    expect(format, 2 * format.minValue(), format.minValue(), format.minValue(), 0);
  }

  @Example
  void neverRoundsTwice() {
    expect(Oracle.FLOAT, 1 + 0x1p-23, 1, 0x1p-24, 0x1p-60);
    expect(Oracle.FLOAT16, 1 + 0x1p-10, 1, 0x1p-11, 0x1p-24);
    expect(Oracle.BFLOAT16, 1 + 0x1p-7, 1, 0x1p-8, 0x1p-30);
  }

  /** Tries every way to share the terms among three partial sums and the plain operands. */
  private static void expect(Oracle format, double expected, double... terms) {
    double[][] copies = new double[EDGE_LENGTH][];
    Arrays.fill(copies, terms);
    try (Operands operands = new Operands(format, EDGE_LENGTH)) {
      List<MemorySegment> vectors = operands.vectors(copies);
      for (int way = 0; way < 1 << (2 * terms.length); way++) {
        List<MemorySegment> raw = share(vectors, way, 0);
        List<MemorySegment> partials = new ArrayList<>();
        for (int group = 1; group < 4; group++) {
          if (!share(vectors, way, group).isEmpty()) {
            partials.add(operands.add(share(vectors, way, group), List.of()));
          }
        }
        assertThat(operands.round(raw, partials))
            .as("%s sum of %s, shared as %s", format, Arrays.toString(terms), way)
            .isEqualTo(operands.round(List.of(), List.of(operands.add(raw, partials))))
            .containsOnly(format.encode(expected));
      }
    }
  }

  private static List<MemorySegment> share(List<MemorySegment> vectors, int way, int group) {
    return IntStream.range(0, vectors.size())
        .filter(i -> ((way >> (2 * i)) & 3) == group)
        .mapToObj(vectors::get)
        .toList();
  }

  /** Adds random groups of what is left, and rounds all that is left after every step. */
  private static void checkTrees(
      Oracle format, Element element, double[][] terms, SplittableRandom random) {
    long[] expected = expected(format, terms);
    try (Operands operands = new Operands(format, element, terms.length)) {
      List<MemorySegment> raw = new ArrayList<>(operands.vectors(terms));
      List<MemorySegment> partials = new ArrayList<>();
      while (!raw.isEmpty() || partials.size() > 1) {
        List<MemorySegment> someRaw = take(raw, random);
        List<MemorySegment> somePartials = take(partials, random);
        if (!someRaw.isEmpty() || !somePartials.isEmpty()) {
          partials.add(operands.add(someRaw, somePartials));
        }
        long[] actual = operands.round(raw, partials);
        int at = Arrays.mismatch(actual, expected);
        if (at >= 0) {
          assertThat(actual[at])
              .as("%s sum of %s", element, Arrays.toString(terms[at]))
              .isEqualTo(expected[at]);
        }
      }
    }
  }

  private static List<MemorySegment> take(List<MemorySegment> from, SplittableRandom random) {
    List<MemorySegment> taken = new ArrayList<>();
    for (int i = random.nextInt(from.size() + 1) >> random.nextInt(2); i > 0; i--) {
      taken.add(from.remove(random.nextInt(from.size())));
    }
    return taken;
  }

  private static long[] expected(Oracle format, double[][] terms) {
    return Arrays.stream(terms).mapToLong(t -> format.encode(format.sum(t))).toArray();
  }
}
