package dev.tutti.arithmetic;

import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.MIN_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.ExactSum;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.util.Arrays;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExactSumTest {
  static {
    Rehearsal.skipAll();
  }

  @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.OFF)
  void addsAsTheOracleDoesHoweverTheTermsAreShared(@ForAll Terms kind, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] terms =
        kind.draw(Oracle.DOUBLE, random.nextInt(random.nextBoolean() ? 50 : 2500), random);
    double expected = Oracle.DOUBLE.sum(terms);
    ExactSum single = new ExactSum();
    Arrays.stream(terms).forEach(single::add);
    assertBits(single, expected);

    int cut = random.nextInt(terms.length + 1);
    ExactSum front = new ExactSum();
    ExactSum back = new ExactSum();
    front.add(terms, 0, cut);
    back.add(terms, cut, terms.length);
    front.add(back);
    assertBits(front, expected);
  }

  @Property(tries = 250, seed = "2", shrinking = ShrinkingMode.OFF)
  void multipliesAsTheOracleDoes(@ForAll Terms left, @ForAll Terms right, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int count = random.nextInt(random.nextInt(5) > 0 ? 100 : 1500);
    double[] a = left.draw(Oracle.DOUBLE, count, random);
    double[] b = right.draw(Oracle.DOUBLE, count, random);
    int cut = random.nextInt(count + 1);
    ExactSum sum = new ExactSum();
    sum.dot(a, b, 0, cut);
    sum.dot(a, b, cut, count);
    assertBits(sum, Oracle.DOUBLE.dot(a, b));
  }

  /** Rounding hides a wrong low bit. Taking the same terms away one by one does not. */
  @Property(tries = 600, seed = "3", shrinking = ShrinkingMode.OFF)
  void losesNoBitOfALongArray(@ForAll Terms kind, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int count = random.nextInt(33, 1500);
    int scale = random.nextBoolean() ? 0 : random.nextInt(-1074, 1020);
    double[] a =
        Arrays.stream(kind.draw(Oracle.DOUBLE, count, random))
            .map(x -> Double.isFinite(x) ? x : 1)
            .toArray();
    double[] b = random.doubles(count, 1, 2).map(x -> Math.scalb(x, scale)).toArray();
    Superaccumulator total = new Superaccumulator();
    total.add(a, 0, count);
    total.addProducts(a, b, 0, count);
    for (int i = 0; i < count; i++) {
      total.add(-a[i]);
      total.addProduct(-a[i], b[i]);
    }
    assertThat(Arrays.copyOf(total.words(), Superaccumulator.LIMBS)).containsOnly(0);
  }

  @Test
  void roundsOnceAtTheEdges() {
    expectSum(0.0);
    expectSum(-0.0, -0.0, -0.0);
    expectSum(0.0, -0.0, 0.0);
    expectSum(0.0, -1, 1, -0.0);
    expectSum(MAX_VALUE, MAX_VALUE, MAX_VALUE, -MAX_VALUE);
    expectSum(POSITIVE_INFINITY, MAX_VALUE, 0x1p970);
    expectSum(MAX_VALUE, MAX_VALUE, 0x1p970, -MIN_VALUE);
    expectSum(NEGATIVE_INFINITY, NEGATIVE_INFINITY, MAX_VALUE, MAX_VALUE);
    expectSum(NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY);
    expectSum(NaN, Double.longBitsToDouble(-1), 1);
    expectSum(1, 1, 0x1p-53);
    expectSum(-1 - 0x1p-52, -1, -0x1p-53, -MIN_VALUE);
    expectSum(2 * MIN_VALUE, MIN_VALUE, MIN_VALUE, 0);
  }

  @Test
  void keepsProductsThatNoDoubleHolds() {
    expectDot(3, new double[] {MAX_VALUE, 3, MAX_VALUE}, new double[] {MAX_VALUE, 1, -MAX_VALUE});
    expectDot(MIN_VALUE, new double[] {MIN_VALUE, MIN_VALUE}, new double[] {0.5, MIN_VALUE});
    expectDot(0.0, new double[] {MIN_VALUE}, new double[] {0.5});
    expectDot(-0.0, new double[] {-MIN_VALUE}, new double[] {MIN_VALUE});
    expectDot(-0.0, new double[] {0.0}, new double[] {-1});
    expectDot(NEGATIVE_INFINITY, new double[] {MAX_VALUE}, new double[] {-MAX_VALUE});
    expectDot(NaN, new double[] {0}, new double[] {POSITIVE_INFINITY});
  }

  @Test
  void carriesBeforeALimbOverflows() {
    for (int exponent = 0; exponent < 32; exponent++) {
      double term = Math.scalb(Math.nextDown(2.0), exponent);
      ExactSum sum = new ExactSum();
      for (int i = 0; i < 1 << 14; i++) {
        sum.add(term);
      }
      assertBits(sum, Math.scalb(term, 14));
    }
  }

  @Test
  void becomesInfiniteRatherThanWrapAround() {
    ExactSum sum = new ExactSum();
    sum.add(-3);
    sum.add(sum);
    assertBits(sum, -6);
    for (int i = 0; i < 2500; i++) {
      sum.add(sum);
    }
    assertBits(sum, NEGATIVE_INFINITY);
    sum.clear();
    assertBits(sum, 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 8})
  void givesTheSameBitsOnAnyNumberOfRanks(int ranks) {
    SplittableRandom random = new SplittableRandom(4);
    Terms[] kinds = Terms.values();
    double[][] data = new double[kinds.length + 1][];
    Arrays.setAll(
        data,
        i -> i < kinds.length ? kinds[i].draw(Oracle.DOUBLE, 301, random) : new double[] {-0.0});
    double[] expected = Arrays.stream(data).mapToDouble(Oracle.DOUBLE::sum).toArray();
    Tutti.run(
        ranks,
        world -> {
          ExactSum sum = new ExactSum();
          for (int i = 0; i < data.length; i++) {
            int length = data[i].length;
            sum.clear();
            sum.add(data[i], length * world.rank() / ranks, length * (world.rank() + 1) / ranks);
            world.allReduce(sum);
            assertBits(sum, expected[i]);
          }
          sum.add(world.rank() == 0 ? 0x1p-200 : 1);
          world.allReduce(sum);
          sum.add(1.0 - ranks);
          assertBits(sum, 0x1p-200);
        });
  }

  @Test
  void refusesBadArgumentsAndKeepsItsValue() {
    ExactSum sum = new ExactSum();
    double[] three = {1, 2, 3};
    assertThatThrownBy(() -> sum.add(three, 1, 4))
        .isInstanceOf(TuttiException.class)
        .hasMessage("from 1 and to 4 are no range within the 3 elements of terms");
    assertThatThrownBy(() -> sum.add(three, 2, 1)).isInstanceOf(TuttiException.class);
    assertThatThrownBy(() -> sum.add(three, -1, 1)).isInstanceOf(TuttiException.class);
    assertThatThrownBy(() -> sum.dot(three, new double[2]))
        .hasMessageContaining("a has 3 elements and b has 2");
    assertThatThrownBy(() -> sum.dot(three, new double[2], 0, 3))
        .hasMessageContaining("2 elements of b");
    assertThatThrownBy(() -> sum.add((double[]) null)).hasMessage("terms is null");
    assertThatThrownBy(() -> sum.add((ExactSum) null)).hasMessage("the sum is null");
    assertBits(sum, 0);
  }

  /** Padding with -0, which changes no sum of at least one term, reaches the vector kernels. */
  private static void expectSum(double expected, double... terms) {
    for (double[] array : new double[][] {terms, terms.length == 0 ? terms : pad(terms, -0.0)}) {
      ExactSum sum = new ExactSum();
      sum.add(array);
      assertBits(sum, expected);
    }
  }

  private static void expectDot(double expected, double[] a, double[] b) {
    ExactSum sum = new ExactSum();
    sum.dot(a, b);
    assertBits(sum, expected);
    sum.clear();
    sum.dot(pad(a, -0.0), pad(b, 1));
    assertBits(sum, expected);
  }

  private static double[] pad(double[] values, double filler) {
    double[] padded = Arrays.copyOf(values, 100);
    Arrays.fill(padded, values.length, padded.length, filler);
    return padded;
  }

  private static void assertBits(ExactSum sum, double expected) {
    assertThat(Double.doubleToRawLongBits(sum.doubleValue()))
        .as("%s should be %s", sum, expected)
        .isEqualTo(Double.doubleToLongBits(expected));
  }
}
