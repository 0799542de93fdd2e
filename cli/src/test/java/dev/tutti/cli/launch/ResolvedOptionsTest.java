package dev.tutti.cli.launch;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tutti.cli.launch.LaunchOptions.Resolved;
import dev.tutti.os.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** From a command line to the host of each rank. Nothing is started, and hosts have 3 cores. */
class ResolvedOptionsTest {
  @Command
  private static final class AnyCommand {
    @Mixin LaunchOptions options = new LaunchOptions();
  }

  @TempDir Path folder;

  @BeforeEach
  void writeHostFiles() throws IOException {
    Files.writeString(folder.resolve("bare"), "a\nb\n");
    Files.writeString(folder.resolve("capped"), "a slots=1 max_slots=2\nb slots=2 max_slots=3\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --host a:2,b:3                                | a a b b b
          --host a:2,b:3 -np 3                          | a a b
          --host a:2,b:1 -np 7                          | a a b a a b a
          --host a,b,a,                                 | a a b
          --host a --host b:2 -H c                      | a b b c
          -hosts ann@a:1,[100::1]:2,100::2 --np 4       | ann@a 100::1 100::1 100::2
          -host a:3,b:1,c:2 --map-by node               | a b c a c a
          -H a:2,b:1 -map-by NODE:OVERSUBSCRIBE -n 5    | a b a a b
          --host a:2,b:2 --map-by core                  | a a b b
          --host a:2,b:2 --map-by socket:PE=4           | a a b b
          --host a,b:4 --map-by ppr:2:node              | a a b b
          --host a,b -npernode 3 -np 4                  | a a a b
          --hostfile DIR/bare                           | a a a b b b
          --hostfile DIR/bare --map-by node -np 4       | a b a b
          -machinefile DIR/bare -N 1                    | a b
          -f DIR/bare -n 4                              | a b a b
          -f DIR/bare -ppn 2                            | a a b b
          -hostfile DIR/capped -np 5                    | a b b a b
          """)
  void ranksGoWhereMpirunWouldPutThem(String flags, String hosts) {
    assertThat(placement(parse(flags))).isEqualTo(hosts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --host=-oProxyCommand=x             | is no host name
          --host a,-l@a                       | is no user name
          --host a;reboot                     | is no host name
          --host a:0                          | must be 1 to
          --host ,                            | the list of hosts is empty
          --host a --hostfile DIR/bare        | keep one
          --hostfile DIR/none                 | cannot read the host file
          --host a:4000,b:4000                | at most 4096: give -np
          --hostfile DIR/capped -np 6         | max_slots allow 5
          --hostfile DIR/capped -N 3          | a has max_slots=2
          --host a,b -N 2 -np 5               | 2 a host on 2 make 4
          --host a,b -N 2 --map-by node       | two mappings
          --map-by ppr:2:socket               | slot, node or ppr:N:node, not "ppr:2:socket"
          --map-by ppr:0:node                 | must be 1 to
          --map-by node:nolocal               | not "node:nolocal"
          --mca btl_tcp_port_min_v4 high      | must be 1 to 65535
          """)
  void whatCannotBePlacedSaysWhy(String flags, String complaint) {
    assertThatExceptionOfType(BadInputException.class)
        .isThrownBy(() -> placement(parse(flags)))
        .withMessageContaining(complaint);
  }

  @Test
  void thisMachineNeedsNoAgentUnderAnyOfItsNames() {
    Resolved all = parse("--host localhost,127.0.0.1,[::1]," + Host.name()).resolve();
    assertThat(all.plan().hosts()).hasSize(1).noneMatch(h -> all.agent().isNeededFor(h.name()));
    assertThat(all.plan().knownSize()).hasValue(4);
  }

  @Test
  void anotherUserOrAChosenAgentMayLeadElsewhere() {
    for (String flags : new String[] {"-H ann@localhost", "-H 127.0.0.1 --launch-agent rsh"}) {
      Resolved launch = parse(flags).resolve();
      assertThat(launch.agent().isNeededFor(launch.plan().hosts().getFirst().name())).isTrue();
    }
  }

  @Test
  void aCommandsDefaultGivesWayToStatedSlots() {
    assertThat(parse("--host a:2,b:3").ranksOr(2)).isEqualTo(5);
    assertThat(parse("--host a:2,b:3 -np 4").ranksOr(2)).isEqualTo(4);
    assertThat(parse("--hostfile DIR/bare -N 4").ranksOr(2)).isEqualTo(8);
    assertThat(parse("--hostfile DIR/bare").ranksOr(2)).isEqualTo(2);
  }

  @Test
  void aCommandsRanksAHostGiveWayToTheUsers() {
    LaunchOptions plain = parse("--host a:1,b:3");
    plain.ranksAHostOr(2);
    assertThat(placement(plain)).isEqualTo("a a b b");
    LaunchOptions counted = parse("--host a:1,b:3 -np 3");
    counted.ranksAHostOr(2);
    assertThat(placement(counted)).isEqualTo("a b b");
  }

  @Test
  void hydrasAndOpenMpisSpellingsMeanWhatTuttisDo() {
    Resolved theirs =
        parse(
                "--allow-run-as-root -bind-to core -oversubscribe -l -genv A 1 -env B=2=3 -iface ib0"
                    + " -mca btl self,vader,tcp --mca plm_rsh_agent rsh")
            .resolve();
    Resolved ours =
        parse(
                "--bind-to core --oversubscribe --tag-output -x A=1 -x B=2=3 --tcp-interface ib0"
                    + " --transport shm,tcp --launch-agent rsh")
            .resolve();
    assertThat(theirs.setup()).isEqualTo(ours.setup());
    assertThat(theirs.agent()).isEqualTo(ours.agent());
    assertThat(ours.remark()).isEmpty();
  }

  @Test
  void whatHasNoMeaningHereIsSaid() {
    assertThat(parse("--map-by numa:PE=2 --bind-to socket --prefix /opt").resolve().remark())
        .hasValue(
            "translated --map-by numa to --map-by slot; ignored :pe=2 of --map-by, --bind-to socket"
                + " (ranks divide the cores among them), --prefix /opt");
  }

  private LaunchOptions parse(String flags) {
    AnyCommand command = new AnyCommand();
    new CommandLine(command).parseArgs(flags.replace("DIR", folder.toString()).split(" ", -1));
    return command.options;
  }

  private static String placement(LaunchOptions options) {
    JobPlan plan = options.resolve().plan().withoutIdleHosts();
    return plan.place(Collections.nCopies(plan.hosts().size(), 3)).stream()
        .map(host -> plan.hosts().get(host).name().toString())
        .collect(joining(" "));
  }
}
