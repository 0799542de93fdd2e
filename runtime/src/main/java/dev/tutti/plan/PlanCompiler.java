package dev.tutti.plan;

import dev.tutti.memory.Span;
import dev.tutti.plan.Instruction.Place;
import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.InPlace;
import dev.tutti.schedule.Pass;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Schedule;
import dev.tutti.schedule.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns an algorithm's schedule into a {@link Plan}. */
final class PlanCompiler {
  /** What a rank may have in flight and in temporaries for one slice of a reduction. */
  private static final int SLICE_BUDGET = 2 << 20;

  private static final int MIN_PIECE_BYTES = 4 << 10;
  private static final int MAX_PIECE_BYTES = 64 << 10;

  private final Shape shape;
  private final List<Instruction> code = new ArrayList<>();
  private long scratchBytes;

  private PlanCompiler(Shape shape) {
    this.shape = shape;
  }

  static Plan compile(Shape shape, Algorithm algorithm, int rank, int ranks) {
    Call call =
        new Call(shape.collective, rank, ranks, shape.root, shape.inputs(), shape.outputs());
    long slice = sliceElements(algorithm, ranks, shape.width);
    List<Pass> passes =
        shape.collective.reduces() ? Pass.cut(call, slice) : List.of(new Pass(call, 1));
    PlanCompiler compiler = new PlanCompiler(shape);
    for (Pass pass : passes) {
      int start = compiler.code.size();
      compiler.add(algorithm.schedule(pass.call()));
      if (passes.size() > 1 || pass.repeats() > 1) {
        Instruction repeat = compiler.emit(Instruction.REPEAT, 0);
        repeat.number = pass.repeats();
        repeat.target = start;
      }
    }
    compiler.emit(Instruction.END, 0);
    return new Plan(shape, ranks, compiler.code, compiler.scratchBytes, slice * shape.width);
  }

  /** The same on every rank, whatever kind of buffer it has. */
  private static long sliceElements(Algorithm algorithm, int ranks, int width) {
    int piece =
        Math.clamp(Integer.highestOneBit(SLICE_BUDGET / ranks), MIN_PIECE_BYTES, MAX_PIECE_BYTES);
    return Math.max(1, piece / width) * (algorithm.splitsVector() ? (long) ranks : 1);
  }

  private void add(Schedule apart) {
    Schedule schedule =
        shape.overlap == Span.APART ? apart : InPlace.adapt(apart, shape.overlap / shape.width);
    Temporaries temporaries = new Temporaries(schedule, shape.width);
    for (List<Step> round : schedule.rounds()) {
      addRound(round, temporaries);
    }
    scratchBytes = Math.max(scratchBytes, temporaries.scratchBytes());
  }

  private void addRound(List<Step> round, Temporaries temporaries) {
    int sends = 0;
    Map<Region, Place> staged = stage(round, temporaries);
    boolean sourcesStay = shape.overlap == Span.APART && staged.isEmpty();
    for (Step step : round) {
      if (step instanceof Step.Send(int peer, Region from)) {
        Instruction send = emit(Instruction.SEND, from.count());
        send.peer = peer;
        send.from = temporaries.place(from);
        send.to = staged.getOrDefault(from, send.from);
        sends++;
        sourcesStay &= from.buffer() == Region.INPUT;
      }
    }
    for (Step step : round) {
      if (step instanceof Step.Receive(int peer, Region to) && !temporaries.isFused(to)) {
        Instruction receive = emit(Instruction.RECEIVE, to.count());
        receive.peer = peer;
        receive.to = temporaries.place(to);
      }
    }
    for (Step step : round) {
      if (step instanceof Step.Copy(Region from, Region to)) {
        Instruction copy = emit(Instruction.COPY, to.count());
        copy.from = temporaries.place(from);
        copy.to = temporaries.place(to);
      } else if (step instanceof Step.Reduce reduce) {
        addReduce(reduce, temporaries);
      }
    }
    if (sends > 0) {
      // Nothing will overwrite a separate input, so its sends may finish during the next round.
      emit(Instruction.AWAIT_SENDS, 0).number = sourcesStay ? sends : 0;
    }
  }

  /** Gives a place in shared memory to each part of a user's buffer that goes to several peers. */
  private Map<Region, Place> stage(List<Step> round, Temporaries temporaries) {
    Set<Region> sent = new HashSet<>();
    Map<Region, Place> staged = new HashMap<>();
    for (Step step : round) {
      if (step instanceof Step.Send(int _, Region from)
          && isWorthStaging(from)
          && !sent.add(from)
          && !staged.containsKey(from)) {
        Instruction stage = emit(Instruction.STAGE, from.count());
        stage.from = temporaries.place(from);
        stage.to = temporaries.reserve(from.count());
        staged.put(from, stage.to);
      }
    }
    return staged;
  }

  /** Shorter messages are copied for each peer anyway, and longer ones would leave the cache. */
  private boolean isWorthStaging(Region from) {
    long bytes = from.count() * shape.width;
    return !from.isTemporary() && bytes > MIN_PIECE_BYTES && bytes <= SLICE_BUDGET / 2;
  }

  private void addReduce(Step.Reduce step, Temporaries temporaries) {
    Instruction reduce = emit(Instruction.REDUCE, step.to().count());
    List<Integer> senders = new ArrayList<>();
    List<Place> operands = new ArrayList<>();
    for (Region operand : step.operands()) {
      if (temporaries.isFused(operand)) {
        operands.add(new Place(Place.MESSAGE, senders.size()));
        senders.add(temporaries.senderOf(operand));
      } else {
        operands.add(temporaries.place(operand));
      }
    }
    reduce.to = temporaries.place(step.to());
    reduce.operands = operands.toArray(Place[]::new);
    reduce.senders = senders.stream().mapToInt(Integer::intValue).toArray();
  }

  private Instruction emit(int opcode, long elements) {
    Instruction instruction = new Instruction(opcode);
    instruction.bytes = elements * shape.width;
    code.add(instruction);
    return instruction;
  }
}
