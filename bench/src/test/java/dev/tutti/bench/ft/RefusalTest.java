package dev.tutti.bench.ft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.bench.Census;
import dev.tutti.bench.Census.Member;
import dev.tutti.bench.Censuses;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  private static final long GIB = 1L << 30;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          D | 2  | a=24000          | class D needs 98,689 MiB of memory, but host a has 24,000 MiB
          D | 2  | a=200000 b=40000 | 49,345 MiB of it for 1 rank on host b, but host b has 40,000 MiB
          C | 3  | a=4000 b=4000    | for 2 ranks on host a, but host a has 4,000 MiB
          W | 33 | a=24000          | class W runs on at most 32 ranks, not 33
          """)
  void aRefusalNamesTheNeedAndTheLimit(String problem, int ranks, String hosts, String cause) {
    assertThat(refusal(problem, Censuses.of(ranks, hosts)).orElseThrow()).contains(cause);
  }

  @Test
  void aClassThatFitsNoSingleHostRunsOnSeveral() {
    assertThat(refusal("D", Censuses.of(64, "a=65536 b=65536"))).isEmpty();
  }

  @Test
  void containersOfOneMachineHaveItsMemoryOnlyOnce() {
    Census census =
        new Census(
            List.of(
                new Member("a", "boot", 1, 4 * GIB, 5 * GIB, 4 * GIB, GIB),
                new Member("b", "boot", 1, 4 * GIB, 5 * GIB, 4 * GIB, GIB)));
    assertThat(refusal("C", census).orElseThrow())
        .contains("but the machine of hosts a, b has 5,120 MiB");
  }

  @Test
  void theSlabsMustFitTheSharedHeapAndThePlanesTheJavaHeap() {
    assertThat(refusal("D", alone(32 * GIB, GIB)).orElseThrow())
        .isEqualTo(
            "class D needs 65,536 MiB of shared heap on rank 0 (host a), which has 32,768 MiB;"
                + " use --shared-heap 65536M");
    assertThat(refusal("D", alone(64 * GIB, GIB / 16)).orElseThrow())
        .endsWith("of Java heap on rank 0 (host a), which has 64 MiB; raise -Xmx");
    assertThat(refusal("D", alone(64 * GIB, GIB))).isEmpty();
  }

  private static Census alone(long sharedHeap, long javaHeap) {
    return new Census(
        List.of(new Member("a", "boot", 1, 128 * GIB, 128 * GIB, sharedHeap, javaHeap)));
  }

  private static Optional<String> refusal(String problem, Census census) {
    return new FtInvocation(problem, false, "test").refusal(census);
  }
}
