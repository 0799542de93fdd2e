package dev.tutti.schedule.verify;

import static dev.tutti.schedule.Collective.ALLGATHERV;
import static dev.tutti.schedule.Collective.ALLREDUCE;
import static dev.tutti.schedule.Collective.BROADCAST;
import static dev.tutti.schedule.Collective.EXSCAN;
import static dev.tutti.schedule.Collective.GATHER;
import static dev.tutti.schedule.Collective.GATHERV;
import static dev.tutti.schedule.Collective.REDUCE;
import static dev.tutti.schedule.Collective.REDUCE_SCATTER;
import static dev.tutti.schedule.Collective.SCATTER;
import static dev.tutti.schedule.verify.Broken.filled;
import static dev.tutti.schedule.verify.Broken.flaw;
import static dev.tutti.schedule.verify.Broken.flawAfter;
import static dev.tutti.schedule.verify.Broken.flawBetweenTwo;
import static dev.tutti.schedule.verify.Broken.sound;
import static dev.tutti.schedule.verify.Broken.viaTemporary;

import dev.tutti.schedule.Blocks;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Region;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Breaks how a schedule uses memory, and expects the verifier to say how. */
class VerifierMemoryTest {
  @Test
  void rejectsAWriteToTheInput() {
    flawAfter(ALLREDUCE, (call, steps) -> steps.copy(call.output(), call.input()))
        .hasMessageContaining("round 1: writes input[0, 1), but the input is read-only");
  }

  @Test
  void rejectsAWriteAtTheRootOfABroadcast() {
    flawAfter(BROADCAST, (call, steps) -> viaTemporary(call.output(), call.output(), steps))
        .hasMessageContaining("read-only at the root");
  }

  @Test
  void rejectsAWriteAtTheRootOfAScatterInPlace() {
    flawAfter(SCATTER, (call, steps) -> viaTemporary(call.output(), call.output(), steps))
        .hasMessageContaining(", in place: ")
        .hasMessageContaining("read-only at the root");
  }

  @Test
  void rejectsTheUseOfABufferThatTheRankDoesNotHave() {
    for (Collective collective : List.of(REDUCE, GATHER, EXSCAN)) {
      flaw(
              collective,
              (call, steps) -> {
                if (collective == EXSCAN || call.rank() != call.root()) {
                  steps.copy(call.input(), call.output());
                  steps.nextRound();
                }
                sound(collective, "direct").accept(call, steps);
              })
          .hasMessageContaining("uses output[0, 1), a buffer that this rank does not have");
    }
    flawAfter(
            SCATTER,
            (call, steps) -> steps.copy(call.input(), steps.temporary(call.input().count())))
        .hasMessageContaining(
            "rank 1, round 1: uses input[0, 1), a buffer that this rank does not have");
  }

  @Test
  void rejectsAReadOfWhatWasNeverWritten() {
    flawAfter(ALLREDUCE, (call, steps) -> steps.copy(steps.temporary(1), steps.temporary(1)))
        .hasMessageContaining("before it is written");
    flaw(ALLREDUCE, (call, steps) -> viaTemporary(call.output(), call.output(), steps))
        .hasMessageContaining("reads output[0, 1) before it is written");
  }

  @Test
  void rejectsASendOfWhatTheSameRoundComputes() {
    flaw(
            ALLREDUCE,
            (call, steps) -> {
              steps.copy(call.input(), call.output());
              if (call.size() > 1) {
                steps.send(call.neighbour(1), call.output());
              }
            })
        .hasMessageContaining("reads output[0, 1) before it is written");
  }

  @Test
  void rejectsAccessOutOfBounds() {
    for (long offset : new long[] {-1, 1}) {
      flaw(
              ALLREDUCE,
              (call, steps) ->
                  steps.copy(call.input(), call.output().slice(offset, call.input().count())))
          .hasMessageContaining("out of bounds: the length is 1");
    }
    flaw(
            ALLREDUCE,
            (call, steps) -> steps.copy(call.input(), new Region(7, 0, call.input().count())))
        .hasMessageContaining("a buffer that does not exist");
  }

  @Test
  void rejectsTheAssumptionThatUnevenBlocksArePackedInOrder() {
    flaw(
            ALLGATHERV,
            (call, steps) -> {
              List<Long> counts = new ArrayList<>();
              List<Long> offsets = new ArrayList<>();
              for (int block = 0; block < call.size(); block++) {
                offsets.add(counts.stream().mapToLong(Long::longValue).sum());
                counts.add(call.outputs().count(block));
              }
              Blocks packed = new Blocks.Uneven(counts, offsets);
              sound(ALLGATHERV, "direct")
                  .accept(
                      new Call(ALLGATHERV, call.rank(), call.layout(), 0, call.inputs(), packed),
                      steps);
            })
        .hasMessageContaining("gapped blocks")
        .hasMessageContaining("reaches into a gap");
  }

  @Test
  void rejectsTheAssumptionThatAllRanksOfAGathervKnowAllLengths() {
    flaw(
            GATHERV,
            (call, steps) -> {
              if (call.rank() == call.root() || call.outputs().count(call.rank()) > 0) {
                sound(GATHERV, "direct").accept(call, steps);
              }
            })
        .hasMessageContaining("never sends");
  }

  @Test
  void rejectsTheAssumptionThatReduceScatterInputsArePacked() {
    flaw(
            REDUCE_SCATTER,
            (call, steps) -> {
              Blocks packed = Blocks.packed(call.output().count());
              sound(REDUCE_SCATTER, "direct")
                  .accept(
                      new Call(REDUCE_SCATTER, call.rank(), call.layout(), 0, packed, packed),
                      steps);
            })
        .hasMessageContaining("at stride 5");
  }

  @Test
  void rejectsTheAssumptionThatTheRootIsRankZero() {
    flaw(
            BROADCAST,
            (call, steps) ->
                sound(BROADCAST, "binomial")
                    .accept(
                        new Call(
                            BROADCAST,
                            call.rank(),
                            call.layout(),
                            0,
                            call.inputs(),
                            call.outputs()),
                        steps))
        .hasMessageContaining("root 1");
  }

  @Test
  void rejectsOperandsThatOverlapTheResultInPartOrDifferInLength() {
    flawAfter(
            ALLREDUCE,
            (call, steps) -> {
              Region wide = filled(call, steps, 3);
              steps.copy(wide.parts(0, 2, 3), wide.parts(1, 3, 3));
            })
        .hasMessageMatching(".*a copy from .* overlaps in part");
    flawAfter(
            ALLREDUCE,
            (call, steps) -> {
              Region wide = filled(call, steps, 3);
              steps.reduce(List.of(wide.parts(0, 2, 3), wide.parts(1, 3, 3)), wide.parts(1, 3, 3));
            })
        .hasMessageMatching(".*a reduction from .* overlaps in part");
    flawAfter(ALLREDUCE, (call, steps) -> steps.copy(filled(call, steps, 2), call.output()))
        .hasMessageContaining("changes length");
  }

  @Test
  void rejectsAReductionOfNothing() {
    flaw(ALLREDUCE, (call, steps) -> steps.reduce(List.of(), call.output()))
        .hasMessageContaining("needs two operands");
  }

  @Test
  void rejectsAWriteToWhatASendStillReads() {
    flawBetweenTwo(
            (call, steps) -> {
              steps.send(call.neighbour(1), call.output());
              steps.receive(call.neighbour(1), call.output());
            })
        .hasMessageContaining("while a send may still read it");
    flawBetweenTwo(
            (call, steps) -> {
              steps.send(call.neighbour(1), call.output());
              steps.copy(steps.receive(call.neighbour(1), call.output().count()), call.output());
            })
        .hasMessageContaining("while a send may still read it");
  }

  @Test
  void rejectsTwoReceivesIntoOnePlace() {
    flawBetweenTwo(
            (call, steps) -> {
              for (int i = 0; i < 2; i++) {
                steps.send(call.neighbour(1), call.input());
                steps.receive(call.neighbour(1), call.output());
              }
            })
        .hasMessageContaining("two receives of one round");
  }
}
