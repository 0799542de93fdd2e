package dev.tutti.kernels;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.arithmetic.Element;
import dev.tutti.memory.Raw;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainTest {
  @ParameterizedTest
  @CsvSource({"DOUBLE, 4", "DOUBLE, 32", "FLOAT, 8", "FLOAT, 32"})
  void everyBaselineDoesTheWholeSum(Element element, int n) {
    Inputs in = new Inputs(element, Place.CACHE, n, Data.SIX_DECADES);
    MemorySegment target = Raw.ALL.asSlice(in.target, in.bytes);
    Plain.FAST.sum(in);
    byte[] expected = target.toArray(JAVA_BYTE);
    for (Plain method : Plain.values()) {
      target.fill((byte) -1);
      method.sum(in);
      assertThat(target.toArray(JAVA_BYTE)).as(method.name()).isEqualTo(expected);
    }
  }
}
