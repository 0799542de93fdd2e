package dev.tutti.arithmetic;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArraySumTest {
  private static final int[] LENGTHS = {0, 1, 8, 9, 67, 130, 1031};

  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "FLOAT", "DOUBLE_COMPLEX", "FLOAT_COMPLEX"})
  void addsAnArrayToNativeMemory(Element element) {
    Oracle format = element.format() == Format.DOUBLE ? Oracle.DOUBLE : Oracle.FLOAT;
    int width = format.element().width();
    for (int length : LENGTHS) {
      for (int shift = 0; shift < 2; shift++) {
        int count = length * element.width() / width;
        Object own = format == Oracle.DOUBLE ? new double[count + 3] : new float[count + 3];
        Object target =
            shift == 0
                ? own
                : format == Oracle.DOUBLE ? new double[count + 3] : new float[count + 3];
        MemorySegment other = Arena.global().allocate((long) count * width + 1).asSlice(1);
        long[] expected = new long[count + 3];
        for (int i = 0; i < count; i++) {
          long a = Terms.anyBits(format, random);
          long b = Terms.anyBits(format, random);
          MemorySegment.copy(
              MemorySegment.ofArray(new long[] {a}), 0, view(own), (i + 1L) * width, width);
          MemorySegment.copy(
              MemorySegment.ofArray(new long[] {b}), 0, other, (long) i * width, width);
          expected[i + 1 + shift] =
              format.encode(format.round(format.decode(a) + format.decode(b)));
        }
        Reduction sum = Reductions.of(element, Operator.SUM, true);
        assertThat(
                sum.reduceArray(own, width, other.address(), target, (1L + shift) * width, length))
            .isTrue();

        assertThat(
                format == Oracle.DOUBLE
                    ? view(target).toArray(ValueLayout.JAVA_LONG)
                    : Arrays.stream(view(target).toArray(ValueLayout.JAVA_INT))
                        .mapToLong(Integer::toUnsignedLong)
                        .toArray())
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void declinesArraysThatItHasNoKernelFor() {
    double[] doubles = {1, 2};
    Reduction sum = Reductions.of(Element.DOUBLE, Operator.SUM, true);
    assertThat(sum.reduceArray(new float[4], 0, 0, doubles, 0, 1)).isFalse();
    assertThat(sum.reduceArray(doubles, 4, 0, doubles, 0, 1)).isFalse();
    assertThat(
            Reductions.of(Element.DOUBLE, Operator.MAX, true)
                .reduceArray(doubles, 0, 0, doubles, 0, 1))
        .isFalse();
    assertThat(
            Reductions.of(Element.LONG, Operator.SUM, true)
                .reduceArray(doubles, 0, 0, doubles, 0, 1))
        .isFalse();
    assertThat(doubles).containsExactly(1, 2);
  }

  private static MemorySegment view(Object array) {
    return array instanceof double[] doubles
        ? MemorySegment.ofArray(doubles)
        : MemorySegment.ofArray((float[]) array);
  }
}
