package dev.tutti.arithmetic;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RehearsalTest {
  @Test
  void workThatTricklesInCallsForNoneButABurstDoesOnce() throws InterruptedException {
    Rehearsal rehearsal = new Rehearsal(1000);
    for (int call = 0; call < 5; call++) {
      Thread.sleep(1);
      assertThat(rehearsal.isDue(1000)).isFalse();
    }
    assertThat(rehearsal.isDue(1L << 40)).isTrue();
    assertThat(rehearsal.isDue(1L << 40)).isFalse();
  }
}
