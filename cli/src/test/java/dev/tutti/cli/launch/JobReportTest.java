package dev.tutti.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.plan.Ledger;
import dev.tutti.team.Account;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobReportTest {
  private static final Ledger.Choice RING = new Ledger.Choice("allreduce", "ring", 2, 2, "forced");

  private static String account(long bytes, Account.Traffic... traffic) {
    return new Account(List.of(traffic), List.of(new Ledger.Entry(RING, 5, bytes, bytes))).encode();
  }

  @Test
  void addsUpTheRanksOfAHostAndSaysWhoIsMissing() {
    Map<Integer, String> accounts =
        Map.of(
            0, account(8, new Account.Traffic(2, "tcp x to y", 3, 1000)),
            1,
                account(
                    4096,
                    new Account.Traffic(2, "tcp x to y", 4, 24),
                    new Account.Traffic(0, "shm", 1, 0)));
    assertThat(JobReport.render(List.of("a", "a", "b"), accounts))
        .isEqualTo(
            """
            tutti: report on 3 ranks on 2 hosts
              It leaves out 1 rank that failed, or never left the job.

              from  to  messages  bytes  route
              a     b          7  1,024  tcp x to y
              a     a          1      0  shm

              collective  algorithm  ranks  hosts  calls    bytes  reason
              allreduce   ring           2      2      5  8-4,096  forced
            """);
  }

  @Test
  void manyHostsGetOneLineForEachInterface() {
    String account =
        account(
            8,
            new Account.Traffic(1, "tcp eth0 x to y", 1, 10),
            new Account.Traffic(4, "tcp eth0 x to z", 1, 20));
    assertThat(JobReport.render(List.of("a", "b", "c", "d", "e"), Map.of(0, account)))
        .contains("  a     others         2     30  tcp eth0 x\n");
  }
}
