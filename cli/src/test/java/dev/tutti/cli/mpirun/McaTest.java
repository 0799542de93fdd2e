package dev.tutti.cli.mpirun;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tutti.schedule.choice.Rules;
import dev.tutti.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class McaTest {
  private final Remarks remarks = new Remarks();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          btl self,vader                                       | --transport shm
          btl tcp,self                                         | --transport tcp
          btl self,sm,openib,uct                               | --transport shm,ucx
          btl ^vader                                           | --transport tcp
          btl ^tcp                                             | --transport shm,ucx
          btl ^openib,smcuda                                   | --transport auto
          pml ob1 btl ^openib                                  | --transport shm,tcp
          pml ^ucx                                             | --transport shm,tcp
          pml ucx btl ^vader,tcp,openib                        | --transport shm,ucx
          btl_tcp_if_include eth0,10.0.0.0/8                   | --tcp-interface eth0,10.0.0.0/8
          btl_tcp_if_exclude lo,docker0                        | --tcp-interface ^lo,docker0
          btl_tcp_port_min_v4 5000 btl_tcp_port_range_v4 100   | --tcp-ports 5000-5099
          btl_tcp_port_min_v6 60000                            | --tcp-ports 60000-65535
          coll_tuned_allreduce_algorithm 3                     | --algorithm allreduce=recursive-doubling
          coll_tuned_allreduce_algorithm Ring                  | --algorithm allreduce=ring
          coll_tuned_allreduce_algorithm 6                     | --algorithm allreduce=rabenseifner
          coll_tuned_alltoall_algorithm modified_bruck         | --algorithm alltoall=bruck
          coll_tuned_reduce_scatter_algorithm 3                | --algorithm reduce-scatterv=ring
          """)
  void aParameterWithAMeaningBecomesAFlagAndIsSaid(String words, String flag) {
    assertThat(translate(words, Map.of(), true)).isEqualTo(flag);
    assertThat(remarks.line().orElseThrow()).startsWith("translated --mca ").contains("to " + flag);
  }

  @Test
  void leavingOutTcpOnOneHostDoesNotAskForUcx() {
    assertThat(translate("btl ^tcp", Map.of(), false)).isEqualTo("--transport shm");
  }

  @Test
  void oneLineAccountsForEveryParameter() {
    String words =
        "coll_hcoll_enable 0 btl self,ofi,vader coll_tuned_bcast_algorithm 7"
            + " coll_tuned_barrier_algorithm 0 coll_tuned_gather_algorithm 2";
    assertThat(translate(words, Map.of(), true))
        .isEqualTo("--algorithm gather=binomial --transport shm");
    assertThat(remarks.line())
        .hasValue(
            "translated --mca btl self,ofi,vader to --transport shm,"
                + " --mca coll_tuned_gather_algorithm 2 to --algorithm gather=binomial;"
                + " ignored ofi of --mca btl (Tutti has no such transport),"
                + " --mca coll_hcoll_enable 0,"
                + " --mca coll_tuned_bcast_algorithm 7 (Tutti has no such algorithm, and chooses"
                + " its own), --mca coll_tuned_barrier_algorithm 0 (it forces nothing)");
  }

  @Test
  void tuttisOwnFlagsWinAndAlgorithmsAddUp() {
    Map<Setting, String> flags = Map.of(Setting.TRANSPORT, "shm", Setting.ALGORITHM, "scan=chain");
    assertThat(translate("btl self,tcp coll_tuned_allgather_algorithm 4", flags, true))
        .isEqualTo("--algorithm scan=chain,allgather=ring --transport shm");
    assertThat(remarks.line().orElseThrow())
        .endsWith("ignored --mca btl self,tcp (--transport shm wins)");
  }

  @Test
  void everyTranslatedAlgorithmExists() {
    List<String> choices = new ArrayList<>();
    String keys =
        "barrier bcast reduce allreduce reduce_scatter scan exscan gather scatter allgather"
            + " allgatherv alltoall alltoallv";
    for (String key : keys.split(" ", -1)) {
      for (int number = 0; number < 10; number++) {
        TunedAlgorithms.choice(key, "" + number).ifPresent(choices::add);
      }
    }
    assertThat(choices).hasSize(28).allMatch(choice -> Rules.parse(choice).forced().size() == 1);
  }

  @Test
  void theArgumentsOfSshJoinTheLaunchAgent() {
    Mca mca = new Mca(List.of("plm_rsh_args", "-p 2222"), remarks);
    assertThat(mca.launchAgent(Optional.empty())).hasValue("ssh -p 2222");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          btl self,^tcp                              | both includes and excludes
          btl tcp btl vader                          | is both tcp and vader
          pml ob1 btl ^vader,tcp,openib              | leaves no transport
          btl_tcp_if_include a btl_tcp_if_exclude b  | cannot go together
          btl_tcp_port_range_v4 0                    | must be 1 to 65535
          """)
  void aContradictionIsRefused(String words, String complaint) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> translate(words, Map.of(), true))
        .withMessageContaining(complaint);
  }

  private String translate(String words, Map<Setting, String> flags, boolean severalHosts) {
    return new Mca(List.of(words.split(" ", -1)), remarks)
        .settings(flags, severalHosts).entrySet().stream()
            .map(entry -> entry.getKey().flag() + " " + entry.getValue())
            .collect(joining(" "));
  }
}
