package dev.tutti.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Holds the check itself to account, with sums that the library has no part in. */
class OperandsTest {
  private static final int RANKS = 7;
  private static final Experiment ALLREDUCE = Runs.experiment("allreduce --size 8K -np " + RANKS);

  @Test
  void theExactCheckAgreesWithBigDecimal() {
    assertThat(wrong(OperandsTest::trueSum, true)).isZero();
  }

  @Test
  void plainAdditionFailsTheExactCheckAndPassesTheFastOne() {
    assertThat(wrong(OperandsTest::plainSum, true)).isGreaterThan(100);
    assertThat(wrong(OperandsTest::plainSum, false)).isZero();
  }

  @Test
  void theFastCheckRejectsWhatRoundingCannotExplain() {
    assertThat(wrong(terms -> trueSum(terms) + 1e-14, false)).isEqualTo(1024);
    assertThat(wrong(_ -> Double.NaN, false)).isEqualTo(1024);
    assertThat(wrong(_ -> Double.NEGATIVE_INFINITY, false)).isEqualTo(1024);
  }

  @Test
  void valuesDifferByRoundRankAndIndex() {
    Samples samples = new Samples(Type.DOUBLE, 4);
    assertThat(
            LongStream.range(0, 800).map(i -> samples.units((int) i % 2, (int) i / 2 % 4, i / 8)))
        .doesNotHaveDuplicates();
  }

  @Test
  void vFormsHaveUnevenBlocksWhoseMeanIsTheSize() {
    Load load = Runs.experiment("allgatherv -np 3 --size 100").loads().getFirst();
    assertThat(Layout.of(Benchmark.ALLGATHERV, load, 0, 3).counts())
        .containsExactly(150L, 50L, 100L);
  }

  private static long wrong(ToDoubleFunction<double[]> sum, boolean exactSums) {
    Load load = ALLREDUCE.loads().getFirst();
    List<Operands> ranks =
        IntStream.range(0, RANKS)
            .mapToObj(rank -> new Operands(ALLREDUCE, load, rank, false))
            .toList();
    // A check leaves its input behind.
    ranks.forEach(operands -> operands.check(() -> {}, true));
    Operands first = ranks.getFirst();
    Runnable allReduce =
        () -> {
          for (long i = 0; i < load.count(); i++) {
            long index = i;
            double[] terms =
                ranks.stream()
                    .mapToDouble(rank -> Double.longBitsToDouble(rank.input.get(index)))
                    .toArray();
            first.output.set(i, Double.doubleToLongBits(sum.applyAsDouble(terms)));
          }
        };
    return first.check(allReduce, exactSums).wrong();
  }

  private static double trueSum(double[] terms) {
    BigDecimal sum = BigDecimal.ZERO;
    for (double term : terms) {
      sum = sum.add(new BigDecimal(term));
    }
    return sum.doubleValue();
  }

  private static double plainSum(double[] terms) {
    double sum = 0;
    for (double term : terms) {
      sum += term;
    }
    return sum;
  }
}
