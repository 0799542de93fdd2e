package dev.tutti.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoresTest {
  @TempDir Path folder;

  /** Four cores, where CPUs n and n + 4 are the two threads of core n. */
  @BeforeEach
  void describeMachine() throws IOException {
    for (int cpu = 0; cpu < 8; cpu++) {
      Path topology = Files.createDirectories(folder.resolve("cpu" + cpu, "topology"));
      Files.writeString(topology.resolve("thread_siblings_list"), cpu % 4 + "," + (cpu % 4 + 4));
    }
  }

  @Test
  void ranksShareOutWholeCores() throws IOException {
    assertThat(cores(0xff).divideAmong(2)).hasToString("[[0, 4, 1, 5], [2, 6, 3, 7]]");
    assertThat(cores(0xff).divideAmong(3)).hasToString("[[0, 4], [1, 5], [2, 6, 3, 7]]");
    assertThat(cores(0xff).oneEach(2)).hasToString("[[0, 4], [1, 5]]");
  }

  @Test
  void everyCoreHasARankBeforeAnyHasTwo() throws IOException {
    assertThat(cores(0xff).divideAmong(6)).hasToString("[[0], [1], [2], [3], [4], [5]]");
  }

  @Test
  void onlyAllowedCpusAreUsed() throws IOException {
    Cores cores = cores(0b0010_0110);
    assertThat(cores.divideAmong(2)).hasToString("[[1, 5], [2]]");
    assertThat(cores.oneEach(4)).hasToString("[[1], [2], [5], [1]]");
    assertThat(cores.divideAmong(4)).hasSize(4).allMatch(cpus -> cpus.size() == 3);
  }

  @Test
  void withoutATopologyEachCpuIsACore() throws IOException {
    assertThat(Cores.read(BigInteger.valueOf(0xff), folder.resolve("none")).count()).isEqualTo(8);
  }

  private Cores cores(int allowed) throws IOException {
    return Cores.read(BigInteger.valueOf(allowed), folder);
  }
}
