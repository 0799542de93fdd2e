package dev.tutti.schedule.verify;

import dev.tutti.schedule.Region;
import dev.tutti.schedule.Schedule;
import dev.tutti.schedule.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * One rank on its way through a schedule, under the strictest rule that {@link Schedule} allows: no
 * send is buffered, and none completes until its receiver has all the receives of its round. What
 * finishes under this rule finishes under any, with the same result.
 */
final class Rank {
  /** A send that has begun. It carries word of the ranks that its sender had heard from. */
  private static final class Message {
    final Rank sender;
    final Step.Send send;
    final BitSet heard;
    boolean complete;

    Message(Rank sender, Step.Send send) {
      this.sender = sender;
      this.send = send;
      this.heard = sender.heard;
    }
  }

  private enum Phase {
    STARTING,
    RECEIVING,
    SENDING
  }

  private final int number;
  private final List<Rank> all;
  private final Schedule schedule;
  private final List<List<Step>> rounds;
  private final Memory memory;

  /** Messages that no receive has matched yet, by sender. */
  private final Map<Integer, Queue<Message>> inbox = new HashMap<>();

  /** This round's sends that were last seen incomplete, and its matched receives. */
  private final Queue<Message> sent = new ArrayDeque<>();

  private final List<Message> received = new ArrayList<>();

  /** The ranks that must have entered the call by now. Messages share it, so it is replaced. */
  private BitSet heard = new BitSet();

  private Phase phase = Phase.STARTING;
  private int round;
  private int nextStep;

  Rank(int number, List<Rank> all, Schedule schedule, Memory memory) {
    this.number = number;
    this.all = all;
    this.schedule = schedule;
    this.rounds = schedule.rounds();
    this.memory = memory;
    heard.set(number);
  }

  int number() {
    return number;
  }

  int round() {
    return round;
  }

  Memory memory() {
    return memory;
  }

  boolean isDone() {
    return round == rounds.size();
  }

  /** The lowest rank that this one has not heard from, or the number of ranks. */
  int firstUnheard() {
    return heard.nextClearBit(0);
  }

  /** Whether a rank that is stuck waits for a send to complete, as opposed to a message. */
  boolean isSending() {
    return phase == Phase.SENDING;
  }

  /** The peer that a rank which is stuck waits for. */
  Rank awaited() {
    return all.get(
        isSending()
            ? sent.element().send.peer()
            : ((Step.Receive) rounds.get(round).get(nextStep)).peer());
  }

  /** Moves on to the next phase if it can, and says whether it did. */
  boolean advance() {
    return !isDone()
        && switch (phase) {
          case STARTING -> start();
          case RECEIVING -> receive() && compute();
          case SENDING -> finish();
        };
  }

  private boolean start() {
    new PartialRules(schedule, number, round).check();
    memory.beginRound(round);
    for (Step step : rounds.get(round)) {
      if (step instanceof Step.Send send) {
        memory.send(send.from());
        Message message = new Message(this, send);
        peer(send.peer()).from(number).add(message);
        sent.add(message);
      }
    }
    nextStep = 0;
    phase = Phase.RECEIVING;
    return true;
  }

  private boolean receive() {
    for (List<Step> steps = rounds.get(round); nextStep < steps.size(); nextStep++) {
      if (steps.get(nextStep) instanceof Step.Receive(int peer, Region to)) {
        Message message = from(peer(peer).number).poll();
        if (message == null) {
          return false;
        }
        Region from = message.send.from();
        if (from.count() != to.count()) {
          throw new Fault(
              number,
              round,
              "expects %d elements from rank %d, which sends %d"
                  .formatted(to.count(), peer, from.count()));
        }
        if (message.sender.schedule.isPartial(from) != schedule.isPartial(to)) {
          String what =
              schedule.isPartial(to)
                  ? "expects a partial from rank %d, which sends plain elements"
                  : "expects plain elements from rank %d, which sends a partial";
          throw new Fault(number, round, what.formatted(peer));
        }
        memory.receive(to, message.sender.memory, from);
        received.add(message);
      }
    }
    return true;
  }

  private boolean compute() {
    for (Step step : rounds.get(round)) {
      if (step instanceof Step.Copy(Region from, Region to)) {
        memory.copy(from, to);
      } else if (step instanceof Step.Reduce(List<Region> operands, Region to)) {
        memory.reduce(operands, to, !schedule.isPartial(to));
      }
    }
    heard = (BitSet) heard.clone();
    for (Message message : received) {
      heard.or(message.heard);
      message.complete = true;
    }
    received.clear();
    phase = Phase.SENDING;
    return true;
  }

  private boolean finish() {
    while (!sent.isEmpty()) {
      if (!sent.element().complete) {
        return false;
      }
      sent.remove();
    }
    round++;
    phase = Phase.STARTING;
    return true;
  }

  private Queue<Message> from(int sender) {
    return inbox.computeIfAbsent(sender, _ -> new ArrayDeque<>(1));
  }

  private Rank peer(int peer) {
    if (peer < 0 || peer >= all.size()) {
      throw new Fault(number, round, "names rank " + peer + ", which does not exist");
    }
    if (peer == number) {
      throw new Fault(number, round, "has a message to or from itself");
    }
    return all.get(peer);
  }
}
