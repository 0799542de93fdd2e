package dev.tutti.bench.ft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tutti.bench.Census;
import dev.tutti.bench.Censuses;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Prints made-up outcomes. The columns are those of NPB's own logs. */
class FtReportTest {
  private static final Census CENSUS = Censuses.of(2, "a=1024 b=1024");

  @Test
  void theLayoutIsNpbs() {
    assertThat(npb(withLastOffBy(0)))
        .startsWith(
            """


             NAS Parallel Benchmarks 3.4 -- FT Benchmark

             Measured by tutti bench, not by NPB's code: 2 ranks on 2 hosts
             Size                :  512x 256x 256  (class B)
             Iterations          :             20
             Number of processes :              2
             Processor array     :         1x   2
             Layout type         :             1D

             Initialization time =      5.9951

             T =    1     Checksum =    5.177643571579D+02    5.077803458597D+02
            """)
        .contains(
            """
             T =   20     Checksum =    5.124146770029D+02    5.115744692211D+02
             Result verification successful


             FT Benchmark Completed.
             Class           =                        B
             Size            =            512x 256x 256
             Iterations      =                       20
             Time in seconds =                    50.01
             Total processes =                        2
             Active processes=                        2
             Mop/s total     =                  1840.76
             Mop/s/process   =                   920.38
             Operation type  =           floating point
             Verification    =               SUCCESSFUL
             Version         =                tutti 1.2
             Compile date    =             just in time
            """)
        .endsWith(
            """
             nprocs =     2                   minimum     maximum     average
             timer  1(          total ) :     49.9915     50.0085     50.0000
             timer 10( transpose1_glo ) :      4.0000      6.0000      5.0000

             The 21 all-to-all exchanges (timer 10) took 5.00 s, which is 10% of the time.
            """);
  }

  @Test
  void anErrorWithinTheToleranceVerifies() {
    assertThat(withLastOffBy(7e-10).fault()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {7.5e-10, -7.5e-10, Double.NaN, Double.POSITIVE_INFINITY})
  void anyOtherFailsInBothFormats(double error) throws IOException {
    Outcome outcome = withLastOffBy(error);
    assertThat(npb(outcome)).contains(" Result verification failed\n", "  UNSUCCESSFUL\n");
    JsonNode json =
        new ObjectMapper().readTree(print(outcome, out -> new FtJsonReport(CENSUS, out)));
    assertThat(json.get("verified").asBoolean(true)).isFalse();
    assertThat(json.get("error").asText())
        .contains("step 20", "should be (512.4146770029, 511.5744692211)");
  }

  private static Outcome withLastOffBy(double error) {
    List<Checksum> checksums = new ArrayList<>(Problem.B.references());
    Checksum last = checksums.removeLast();
    checksums.add(new Checksum(last.real(), last.imaginary() + error));
    return new Outcome(
        Problem.B,
        checksums,
        DoubleStream.of(49.9915, 50.0085).summaryStatistics(),
        DoubleStream.of(4, 6).summaryStatistics());
  }

  private static String npb(Outcome outcome) {
    return print(outcome, out -> new NpbReport(Problem.B, CENSUS, "tutti 1.2", out));
  }

  private static String print(Outcome outcome, Function<PrintStream, FtReport> format) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    FtReport report = format.apply(new PrintStream(bytes, true, UTF_8));
    report.begin();
    report.initialised(5.9951);
    for (int step = 1; step <= outcome.checksums().size(); step++) {
      report.stepped(step, outcome.checksums().get(step - 1));
    }
    report.end(outcome);
    return bytes.toString(UTF_8);
  }
}
