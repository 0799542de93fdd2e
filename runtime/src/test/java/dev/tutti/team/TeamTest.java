package dev.tutti.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.arithmetic.Element;
import dev.tutti.arithmetic.Operator;
import dev.tutti.arithmetic.Reductions;
import dev.tutti.memory.LibraryBuffers;
import dev.tutti.settings.Settings;
import dev.tutti.startup.ThreadJob;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TeamTest {
  @ParameterizedTest
  @CsvSource({"1,1", "2,1", "2,100", "2,300001", "3,7", "5,100003"})
  void sumsAndPassesOnVectors(int ranks, int n) {
    ThreadJob.run(
        ranks,
        Settings.fromEnvironment(),
        job -> {
          Team team = job.world().dup();
          long[] data = LongStream.range(0, n).map(i -> i + team.rank()).toArray();
          var sum = Reductions.of(Element.LONG, Operator.SUM, true);
          team.collectives().allReduce(data, data, n, sum).execute();
          long[] expected =
              LongStream.range(0, n).map(i -> ranks * i + ranks * (ranks - 1L) / 2).toArray();
          assertThat(data).isEqualTo(expected);

          MemorySegment shared = LibraryBuffers.allocate(8L * n);
          MemorySegment again = LibraryBuffers.allocate(8L * n);
          int next = (team.rank() + 1) % ranks;
          team.messages().exchange(data, n, 8, next, 1, shared, n, 8, Messages.ANY_SOURCE, 1);
          team.messages().exchange(shared, n, 8, next, 2, again, n, 8, Messages.ANY_SOURCE, 2);
          assertThat(again.toArray(ValueLayout.JAVA_LONG)).isEqualTo(expected);
        });
  }
}
