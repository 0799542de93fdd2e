package dev.tutti.schedule.verify;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Guarantee;
import dev.tutti.schedule.InPlace;
import dev.tutti.schedule.Layout;
import dev.tutti.schedule.Pass;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Schedule;
import dev.tutti.schedule.Step;
import dev.tutti.schedule.algorithm.Catalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Proves {@link InPlace} and {@link Pass} on symbols, as the runtime applies them. */
class AdaptationTest {
  private static final int[] SIZES = {1, 2, 3, 5, 8};

  static Stream<Named<Algorithm>> moving() {
    return CatalogProofTest.algorithms().filter(a -> !a.getPayload().collective().reduces());
  }

  static Stream<Named<Algorithm>> reducing() {
    return CatalogProofTest.algorithms().filter(a -> a.getPayload().collective().reduces());
  }

  @ParameterizedTest
  @MethodSource("moving")
  void movedBlocksSurviveAnyOverlapOnAnyRanks(Algorithm algorithm) {
    Random random = new Random(1);
    for (int size : SIZES) {
      for (Case subject : cases(algorithm, size)) {
        for (int shift = -3 * size; shift <= 3 * size; shift++) {
          List<OptionalLong> shifts = new ArrayList<>();
          List<Schedule> schedules = new ArrayList<>();
          for (Call call : subject.calls()) {
            boolean shares = Contract.inPlaceShift(call).isPresent() && random.nextInt(4) > 0;
            Schedule apart = algorithm.schedule(call);
            shifts.add(shares ? OptionalLong.of(shift) : OptionalLong.empty());
            schedules.add(shares ? InPlace.adapt(apart, shift) : apart);
          }
          assertThatCode(
                  () ->
                      Trial.run(
                          subject.calls(),
                          Guarantee.NONE,
                          schedules,
                          call -> shifts.get(call.rank())))
              .as("%s, shifts %s", subject.description(), shifts)
              .doesNotThrowAnyException();
        }
      }
    }
  }

  @Test
  void withoutAdaptationAnOverlapIsAFault() {
    for (Collective collective : List.of(Collective.ALLTOALL, Collective.ALLREDUCE)) {
      List<Call> calls = Case.even(collective, Layout.oneHost(3), 0, 4).calls();
      String name = collective.reduces() ? "one-shot" : "pairwise";
      Algorithm algorithm = Catalog.find(collective, name).orElseThrow();
      List<Schedule> apart = calls.stream().map(algorithm::schedule).toList();
      assertThatThrownBy(() -> Trial.run(calls, Guarantee.NONE, apart, Contract::inPlaceShift))
          .isInstanceOf(Fault.class);
    }
  }

  @ParameterizedTest
  @MethodSource("reducing")
  void passesAddUpToTheWholeReduction(Algorithm algorithm) {
    for (int size : SIZES) {
      for (Case subject : cases(algorithm, size)) {
        for (long slice : new long[] {1, 2, 3, 100}) {
          for (boolean inPlace : new boolean[] {false, true}) {
            Function<Call, OptionalLong> shiftOf =
                call -> inPlace ? Contract.inPlaceShift(call) : OptionalLong.empty();
            List<Schedule> schedules =
                subject.calls().stream()
                    .map(call -> unroll(algorithm, call, slice, shiftOf.apply(call)))
                    .toList();
            assertThatCode(
                    () -> Trial.run(subject.calls(), algorithm.guarantee(), schedules, shiftOf))
                .as(
                    "%d ranks, %s, slice %d, in place %s",
                    size, subject.description(), slice, inPlace)
                .doesNotThrowAnyException();
          }
        }
      }
    }
  }

  private static List<Case> cases(Algorithm algorithm, int size) {
    return Case.all(algorithm.collective(), CatalogProofTest.layoutFor(algorithm, size));
  }

  /** Every repeat of every pass, each one slice further on, as one schedule. */
  private static Schedule unroll(Algorithm algorithm, Call call, long slice, OptionalLong shift) {
    List<List<Step>> rounds = new ArrayList<>();
    List<Long> temporaries = new ArrayList<>();
    Set<Integer> partials = new HashSet<>();
    long done = 0;
    for (Pass pass : Pass.cut(call, slice)) {
      Schedule apart = algorithm.schedule(pass.call());
      Schedule schedule = shift.isPresent() ? InPlace.adapt(apart, shift.getAsLong()) : apart;
      for (long repeat = 0; repeat < pass.repeats(); repeat++) {
        long offset = done;
        int earlier = temporaries.size();
        UnaryOperator<Region> move =
            region ->
                region.isTemporary()
                    ? new Region(region.buffer() + earlier, region.offset(), region.count())
                    : region.slice(offset, region.count());
        for (List<Step> round : schedule.rounds()) {
          rounds.add(round.stream().map(step -> moved(step, move)).toList());
        }
        schedule.partials().forEach(buffer -> partials.add(buffer + earlier));
        temporaries.addAll(schedule.temporaries());
        done += slice;
      }
    }
    return new Schedule(rounds, temporaries, partials);
  }

  private static Step moved(Step step, UnaryOperator<Region> move) {
    return switch (step) {
      case Step.Send(int peer, Region from) -> new Step.Send(peer, move.apply(from));
      case Step.Receive(int peer, Region to) -> new Step.Receive(peer, move.apply(to));
      case Step.Copy(Region from, Region to) -> new Step.Copy(move.apply(from), move.apply(to));
      case Step.Reduce(List<Region> operands, Region to) ->
          new Step.Reduce(operands.stream().map(move).toList(), move.apply(to));
    };
  }
}
