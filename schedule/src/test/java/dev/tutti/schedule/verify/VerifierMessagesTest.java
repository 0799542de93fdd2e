package dev.tutti.schedule.verify;

import static dev.tutti.schedule.Collective.BARRIER;
import static dev.tutti.schedule.verify.Broken.flaw;
import static dev.tutti.schedule.verify.Broken.flawBetweenTwo;

import org.junit.jupiter.api.Test;

/** Breaks how ranks meet, and expects the verifier to say how. */
class VerifierMessagesTest {
  @Test
  void rejectsAMessageOfAnotherLength() {
    flawBetweenTwo(
            (call, steps) -> {
              steps.signal(call.neighbour(1));
              steps.receive(call.neighbour(1), 3);
            })
        .hasMessageMatching(".*expects 3 elements from rank ., which sends 0");
  }

  @Test
  void rejectsAMessageLeftOverOrNeverSent() {
    flawBetweenTwo(
            (call, steps) -> {
              if (call.rank() == 0) {
                steps.signal(1);
              }
            })
        .hasMessageContaining("its message to rank 1 is left over");
    flawBetweenTwo(
            (call, steps) -> {
              if (call.rank() == 0) {
                steps.awaitSignal(1);
              }
            })
        .hasMessageContaining("a message that rank 1 never sends");
  }

  @Test
  void rejectsAMessageToOneselfOrToNobody() {
    flaw(BARRIER, (call, steps) -> steps.signal(call.rank())).hasMessageContaining("itself");
    flaw(BARRIER, (call, steps) -> steps.awaitSignal(call.size()))
        .hasMessageContaining("names rank 1, which does not exist");
  }

  @Test
  void rejectsAnExchangeThatOnlyBufferingWouldSave() {
    flawBetweenTwo(
            (call, steps) -> {
              steps.signal(call.neighbour(1));
              steps.nextRound();
              steps.awaitSignal(call.neighbour(1));
            })
        .hasMessageEndingWith(
            "deadlock if no send is buffered: rank 0 in round 0 waits to send to rank 1;"
                + " rank 1 in round 0 waits to send to rank 0");
  }

  @Test
  void aSendWaitsForAllTheReceivesOfItsReceiversRound() {
    flawBetweenTwo(
            (call, steps) -> {
              for (int i = 0; i < 2; i++) {
                if (call.rank() == 0) {
                  steps.signal(1);
                  steps.nextRound();
                } else {
                  steps.awaitSignal(0);
                }
              }
            })
        .hasMessageContaining("deadlock");
  }

  @Test
  void rejectsABarrierThatLetsARankOutEarly() {
    flaw(
            BARRIER,
            (call, steps) -> {
              // Enough for two ranks. With three, word of the third would have to arrive in the
              // same round.
              if (call.size() > 1) {
                steps.signal(call.neighbour(1));
                steps.awaitSignal(call.neighbour(-1));
              }
            })
        .hasMessageContaining("on 3 ranks")
        .hasMessageContaining("may leave the barrier before rank 1");
  }

  @Test
  void aCompletedSendIsNoProofThatTheReceiverHasEntered() {
    flaw(
            BARRIER,
            (call, steps) -> {
              if (call.rank() == 1) {
                steps.signal(0);
              } else if (call.size() > 1) {
                steps.awaitSignal(1);
              }
            })
        .hasMessageContaining("rank 1, round 0: may leave the barrier before rank 0");
  }

  @Test
  void reportsAnAlgorithmThatThrows() {
    flaw(BARRIER, (call, steps) -> steps.signal(1 / call.rank()))
        .hasMessageContaining("rank 0: building its schedule throws")
        .hasRootCauseInstanceOf(ArithmeticException.class);
  }
}
