package dev.tutti.plan;

import dev.tutti.engine.Group;
import dev.tutti.memory.Span;
import dev.tutti.plan.Instruction.Place;
import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Call;
import dev.tutti.schedule.InPlace;
import dev.tutti.schedule.Layout;
import dev.tutti.schedule.Pass;
import dev.tutti.schedule.Region;
import dev.tutti.schedule.Schedule;
import dev.tutti.schedule.Step;
import dev.tutti.transport.Help;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns an algorithm's schedule into a {@link Plan}. */
final class PlanCompiler {
  /** What a rank sends to all its peers for one slice, so that it stays in a second-level cache. */
  private static final int SLICE_BUDGET_BYTES = 512 << 10;

  /** Below this, the messages of a slice would cost more than its data. */
  private static final int MIN_PIECE_BYTES = 8 << 10;

  /** Shorter messages are copied for each peer in any case. */
  private static final int MIN_STAGED_BYTES = 4 << 10;

  /** About as much as is copied while a message crosses between two cores. */
  private static final int HEAD_START_BYTES = 8 << 10;

  private final Shape shape;
  private final Group group;
  private final List<Instruction> code = new ArrayList<>();
  private long scratchBytes;

  private PlanCompiler(Shape shape, Group group) {
    this.group = group;
    this.shape = shape;
  }

  static Plan compile(Shape shape, Algorithm algorithm, Group group) {
    int rank = group.rank();
    int ranks = group.size();
    Call call =
        new Call(
            shape.collective,
            rank,
            Layout.oneHost(ranks),
            shape.root,
            shape.inputs(),
            shape.outputs());
    long slice = sliceElements(algorithm, ranks, shape.width);
    List<Pass> passes =
        shape.collective.reduces() ? Pass.cut(call, slice) : List.of(new Pass(call, 1));
    PlanCompiler compiler = new PlanCompiler(shape, group);
    for (Pass pass : passes) {
      int start = compiler.code.size();
      compiler.add(algorithm.schedule(pass.call()));
      if (passes.size() > 1 || pass.repeats() > 1) {
        Instruction repeat = compiler.emit(Instruction.REPEAT, 0);
        repeat.number = pass.repeats();
        repeat.target = start;
      }
    }
    compiler.addEnd();
    return new Plan(shape, ranks, compiler.code, compiler.scratchBytes, slice * shape.width);
  }

  /** The same on every rank, whatever kind of buffer it has. */
  private static long sliceElements(Algorithm algorithm, int ranks, int width) {
    int piece = Math.max(MIN_PIECE_BYTES, Integer.highestOneBit(SLICE_BUDGET_BYTES / ranks));
    return Math.max(1, piece / width) * (algorithm.splitsVector() ? (long) ranks : 1);
  }

  /** The end waits for all sends, so a wait just before it can go. */
  private void addEnd() {
    if (!code.isEmpty() && code.getLast().opcode == Instruction.AWAIT_SENDS) {
      code.removeLast();
    }
    emit(Instruction.END, 0);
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
    Map<Region, Place> staged = stage(round, temporaries);
    boolean sourcesStay = shape.overlap == Span.APART && staged.isEmpty();
    int sends = 0;
    List<Step> local = new ArrayList<>();
    for (Step step : round) {
      if (step instanceof Step.Send send) {
        addSend(send, temporaries, staged);
        sourcesStay &= send.from().buffer() == Region.INPUT;
        sends++;
      } else if (!(step instanceof Step.Receive)) {
        local.add(step);
      }
    }
    takeHeadStart(local, temporaries);
    for (Step step : round) {
      if (step instanceof Step.Receive(int peer, Region to) && !temporaries.isFused(to)) {
        Instruction receive = emit(Instruction.RECEIVE, to.count());
        receive.routes = new Route[] {new Route(group, peer)};
        receive.to = temporaries.place(to);
        receive.help = help();
      }
    }
    for (Step step : local) {
      if (step instanceof Step.Copy(Region from, Region to)) {
        addCopy(from, to, temporaries);
      } else {
        addReduce((Step.Reduce) step, temporaries);
      }
    }
    if (sends > 0) {
      // Nothing will overwrite a separate input, so its sends may finish during the next round.
      emit(Instruction.AWAIT_SENDS, 0).number = sourcesStay ? sends : 0;
    }
  }

  /** With more peers, a receiver would wait for each sender in turn to get round to it. */
  private Help help() {
    if (shape.collective.rooted()) {
      return Help.HALF;
    }
    return shape.collective.reduces() && group.size() == 2 ? Help.ALL : Help.NONE;
  }

  private void addSend(Step.Send step, Temporaries temporaries, Map<Region, Place> staged) {
    Region original = temporaries.original(step.from());
    int opcode = original == null ? Instruction.SEND : Instruction.SEND_COPY;
    Instruction send = emit(opcode, step.from().count());
    send.routes = new Route[] {new Route(group, step.peer())};
    send.from = temporaries.place(original == null ? step.from() : original);
    send.to = staged.getOrDefault(step.from(), send.from);
  }

  /**
   * Starts on a rank's copy of its own block while its peers' messages are on their way. The rest
   * of the copy then covers the way of their acknowledgements.
   */
  private void takeHeadStart(List<Step> local, Temporaries temporaries) {
    if (shape.overlap == Span.APART
        && local.size() == 1
        && local.getFirst() instanceof Step.Copy(Region from, Region to)
        && from.buffer() == Region.INPUT
        && to.buffer() == Region.OUTPUT) {
      long head = Math.min(to.count(), HEAD_START_BYTES / shape.width);
      long rest = to.count() - head;
      addCopy(from.slice(0, head), to.slice(0, head), temporaries);
      local.set(0, new Step.Copy(from.slice(head, rest), to.slice(head, rest)));
    }
  }

  private void addCopy(Region from, Region to, Temporaries temporaries) {
    if (to.count() > 0 && temporaries.original(to) == null) {
      Instruction copy = emit(Instruction.COPY, to.count());
      copy.from = temporaries.place(from);
      copy.to = temporaries.place(to);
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

  private boolean isWorthStaging(Region from) {
    long bytes = from.count() * shape.width;
    return !from.isTemporary() && bytes > MIN_STAGED_BYTES && bytes <= SLICE_BUDGET_BYTES;
  }

  private void addReduce(Step.Reduce step, Temporaries temporaries) {
    Instruction reduce = emit(Instruction.REDUCE, step.to().count());
    List<Route> senders = new ArrayList<>();
    List<Place> operands = new ArrayList<>();
    for (Region operand : step.operands()) {
      if (temporaries.isFused(operand)) {
        operands.add(new Place(Place.MESSAGE, senders.size()));
        senders.add(new Route(group, temporaries.senderOf(operand)));
      } else {
        operands.add(temporaries.place(operand));
      }
    }
    reduce.to = temporaries.place(step.to());
    reduce.operands = operands.toArray(Place[]::new);
    reduce.routes = senders.toArray(Route[]::new);
    reduce.number = step.to().count();
  }

  private Instruction emit(int opcode, long elements) {
    Instruction instruction = new Instruction(opcode);
    instruction.bytes = elements * shape.width;
    code.add(instruction);
    return instruction;
  }
}
