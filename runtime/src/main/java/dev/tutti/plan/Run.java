package dev.tutti.plan;

import static java.util.Objects.requireNonNull;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.arithmetic.Reduction;
import dev.tutti.engine.Engine;
import dev.tutti.engine.Group;
import dev.tutti.engine.Operation;
import dev.tutti.engine.Peer;
import dev.tutti.engine.Send;
import dev.tutti.memory.Span;
import dev.tutti.plan.Instruction.Place;
import dev.tutti.transport.Frame;
import dev.tutti.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * One collective call: the interpreter of a {@link Plan}. The caller binds the buffers, prepares
 * it, and then either executes or starts it.
 */
public final class Run extends Operation {
  private static final Instruction[] NO_CODE = {};

  private final Group group;
  private final long channel;
  private final Span input = new Span();
  private final Span output = new Span();
  private final Span scratch = new Span();
  private final Outbox outbox;
  private final Operands operands;

  private @Nullable Plan plan;
  private @Nullable Reduction reduction;
  private Instruction[] code = NO_CODE;
  private long signature;

  /** The number of this call on its communicator, which tags its messages. */
  private int call;

  private boolean done = true;
  private boolean handedOut;
  private int spins;
  private int pc;
  private long repeats;

  /** Where the current slice starts in the input and the output. */
  private long slice;

  private @Nullable Transfer incoming;
  private long[] frames = new long[1];

  /** How many of the current reduction's messages are known to have come. */
  private int arrived;

  public Run(Engine engine, Group group) {
    super(engine);
    this.group = group;
    this.channel = group.collectiveChannel(group.rank());
    this.outbox = new Outbox(engine);
    this.operands = new Operands(engine.pool());
  }

  public Span input() {
    return input;
  }

  public Span output() {
    return output;
  }

  /** Whether {@link #start} has given it to a caller, so that it cannot serve another call. */
  public boolean isHandedOut() {
    return handedOut;
  }

  /** Finds the plan for a call on the buffers that are bound. Nothing is sent yet. */
  public void prepare(Shape shape, @Nullable Reduction by, PlanCache plans, int callNumber) {
    shape.overlap = input.distanceFrom(output);
    if (by != null && shape.overlap != 0 && shape.overlap != Span.APART) {
      throw new TuttiException(
          Reason.BUFFER,
          "the send and receive buffers overlap; to reduce in place, both must start together");
    }
    Plan next = plans.planFor(shape);
    if (plan != next) {
      plan = next;
      code = next.code;
      signature = next.signature;
    }
    reduction = by;
    call = callNumber;
  }

  /** Carries out the call, and returns when this rank's part is done. */
  public void execute() {
    engine.enter();
    try {
      begin();
      spins = engine.firstSpins();
      boolean finished = advance();
      spins = 0;
      for (int idle = 0; !finished; finished = advance()) {
        idle = engine.pause(idle, this);
      }
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    } finally {
      engine.exit();
    }
  }

  /** Starts the call, and returns at once. */
  public Operation start() {
    handedOut = true;
    engine.enter();
    try {
      begin();
      leave();
      return this;
    } catch (RuntimeException | Error e) {
      throw engine.fail(e);
    } finally {
      engine.exit();
    }
  }

  @Override
  protected boolean advance() {
    while (!done) {
      Instruction next = code[pc];
      boolean finished =
          switch (next.opcode) {
            case Instruction.SEND -> send(next);
            case Instruction.SEND_COPY -> sendCopy(next);
            case Instruction.RECEIVE -> receive(next);
            case Instruction.COPY -> copy(next);
            case Instruction.STAGE -> span(next.from).isShared() || copy(next);
            case Instruction.REDUCE -> reduce(next);
            case Instruction.AWAIT_SENDS -> awaitSends(next.number);
            case Instruction.REPEAT -> repeat(next);
            default -> awaitSends(0) && end();
          };
      if (!finished) {
        outbox.advance();
        return false;
      }
      pc++;
    }
    return true;
  }

  @Override
  public boolean isDone() {
    return done;
  }

  @Override
  protected boolean isAccessible() {
    return input.isAccessible() && output.isAccessible();
  }

  @Override
  protected @Nullable Peer awaitedPeer() {
    Instruction next = code[Math.min(pc, code.length - 1)];
    return arrived < next.routes.length ? next.routes[arrived].peer(engine) : outbox.awaitedPeer();
  }

  private void begin() {
    long scratchBytes = plan().scratchBytes;
    if (scratchBytes > 0) {
      scratch.bindShared(engine.pool().take(scratchBytes), scratchBytes);
    }
    pc = 0;
    slice = 0;
    done = false;
  }

  private boolean send(Instruction step) {
    Route route = step.routes[0];
    Peer to = route.peer(engine);
    Place place = span(step.from).isShared() ? step.from : step.to;
    if (!to.trySend(route.channel, call, signature, span(place), offset(place), step.bytes)) {
      Send send = outbox.add(span(place), offset(place), step.bytes);
      send.start(to, route.channel, call, signature, plan().delivery);
    }
    return true;
  }

  private boolean sendCopy(Instruction step) {
    Route route = step.routes[0];
    Peer to = route.peer(engine);
    Span from = span(step.from);
    if (!to.trySendCopy(route.channel, call, signature, from, offset(step.from), step.bytes)) {
      Send send = outbox.add(from, offset(step.from), step.bytes);
      send.copyData();
      send.start(to, route.channel, call, signature, plan().delivery);
    }
    return true;
  }

  private boolean receive(Instruction step) {
    Transfer transfer = incoming;
    if (transfer == null) {
      long frame = find(step.routes[0], step.bytes);
      if (frame == 0) {
        return false;
      }
      Peer from = step.routes[0].peer(engine);
      transfer = from.fetch(frame, span(step.to), offset(step.to), step.bytes, step.help);
      from.drop();
      if (transfer == Transfer.DONE) {
        return true;
      }
    }
    incoming = transfer.advance() ? null : transfer;
    return incoming == null;
  }

  private boolean copy(Instruction step) {
    span(step.from)
        .copyTo(offset(step.from), span(step.to), offset(step.to), step.bytes, engine.pool());
    return true;
  }

  private boolean reduce(Instruction step) {
    Route[] senders = step.routes;
    if (!findAll(senders, step.bytes)) {
      return false;
    }
    for (Place operand : step.operands) {
      if (operand.buffer() == Place.MESSAGE) {
        int sender = (int) operand.offset();
        operands.add(senders[sender].peer(engine).view(frames[sender]));
      } else {
        operands.add(span(operand), offset(operand));
      }
    }
    operands.reduce(requireNonNull(reduction), span(step.to), offset(step.to), step.number);
    for (int i = 0; i < senders.length; i++) {
      senders[i].peer(engine).dropViewed(frames[i]);
    }
    return true;
  }

  /** Finds all of a reduction's messages in one go, since a frame may move while this waits. */
  private boolean findAll(Route[] senders, long bytes) {
    if (frames.length < senders.length) {
      frames = new long[senders.length];
    }
    int first = arrived;
    for (int i = first; i < senders.length; i++) {
      frames[i] = find(senders[i], bytes);
      if (frames[i] == 0) {
        arrived = i;
        return false;
      }
    }
    for (int i = 0; i < first; i++) {
      frames[i] = find(senders[i], bytes);
    }
    arrived = 0;
    return true;
  }

  private long find(Route from, long bytes) {
    long frame = from.peer(engine).find(channel, call, spins);
    if (frame != 0 && (Frame.signature(frame) != signature || Frame.bytes(frame) != bytes)) {
      throw engine.fail(
          Signature.disagreement(call, group.rank(), signature, bytes, from.member, frame));
    }
    return frame;
  }

  private boolean awaitSends(long allowed) {
    return outbox.unfinished() <= allowed || outbox.advance() <= allowed;
  }

  private boolean repeat(Instruction step) {
    slice += plan().sliceBytes;
    if (++repeats < step.number) {
      pc = step.target - 1;
    } else {
      repeats = 0;
    }
    return true;
  }

  private boolean end() {
    if (scratch.bytes() > 0) {
      engine.pool().give(scratch.start(), scratch.bytes());
      scratch.clear();
    }
    input.clear();
    output.clear();
    reduction = null;
    done = true;
    return true;
  }

  private Plan plan() {
    return requireNonNull(plan);
  }

  private Span span(Place place) {
    return place.buffer() == Place.INPUT
        ? input
        : place.buffer() == Place.OUTPUT ? output : scratch;
  }

  private long offset(Place place) {
    return place.buffer() == Place.SCRATCH ? place.offset() : place.offset() + slice;
  }
}
