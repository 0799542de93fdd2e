package dev.tutti.schedule.verify;

import dev.tutti.schedule.Call;
import dev.tutti.schedule.Collective;
import dev.tutti.schedule.Region;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;

/**
 * One rank's buffers, full of symbols, in one address space: an input and an output that share
 * memory share addresses. It refuses every access that a schedule may not make.
 */
final class Memory {
  private final int rank;
  private final Terms terms;
  private final int[] bases;
  private final long[] lengths;
  private final long[] cells;
  private final int[] writtenIn;
  private final boolean readOnly;

  private final BitSet inputBlocks = new BitSet();
  private final BitSet outputBlocks = new BitSet();
  private final BitSet defined = new BitSet();

  /** What this round's sends read, and what its receives write. */
  private final BitSet sending = new BitSet();

  private final BitSet receiving = new BitSet();
  private int round;

  /** {@code shift} is as for {@link dev.tutti.schedule.InPlace}, or empty for separate buffers. */
  Memory(Call call, OptionalLong shift, List<Long> temporaries, Terms terms) {
    this.rank = call.rank();
    this.terms = terms;
    this.readOnly = Contract.forbidsWriting(call, shift);
    List<Region> inputs = Contract.inputs(call);
    List<Region> outputs = Contract.outputs(call);
    lengths = new long[Region.FIRST_TEMPORARY + temporaries.size()];
    bases = new int[lengths.length];
    lengths[Region.INPUT] = extent(inputs);
    lengths[Region.OUTPUT] = extent(outputs);
    int inputStart = Math.toIntExact(shift.orElse(lengths[Region.OUTPUT]));
    bases[Region.INPUT] = Math.max(0, inputStart);
    bases[Region.OUTPUT] = Math.max(0, -inputStart);
    int end = Math.max(end(Region.INPUT), end(Region.OUTPUT));
    writtenIn = new int[end];
    for (int buffer = Region.FIRST_TEMPORARY; buffer < lengths.length; buffer++) {
      lengths[buffer] = temporaries.get(buffer - Region.FIRST_TEMPORARY);
      bases[buffer] = end;
      end = end(buffer);
    }
    cells = new long[end];
    inputs.forEach(block -> mark(inputBlocks, block));
    outputs.forEach(block -> mark(outputBlocks, block));
    boolean broadcasts = call.collective() == Collective.BROADCAST && rank == call.root();
    for (Region block : broadcasts ? outputs : inputs) {
      mark(defined, block);
      for (int i = 0; i < block.count(); i++) {
        cells[address(block) + i] = Terms.symbol(rank, block.offset() + i);
      }
    }
  }

  void beginRound(int number) {
    round = number;
    sending.clear();
    receiving.clear();
  }

  /** Lets a peer read a region until the round ends. */
  void send(Region from) {
    checkRead(from);
    mark(sending, from);
  }

  void receive(Region to, Memory sender, Region from) {
    checkWrite(to);
    if (touches(receiving, to)) {
      throw fault("two receives of one round both write " + name(to));
    }
    mark(receiving, to);
    transfer(sender, from, to);
  }

  void copy(Region from, Region to) {
    checkOperand("copy", from, to);
    checkWrite(to);
    transfer(this, from, to);
  }

  void reduce(List<Region> operands, Region to, boolean rounds) {
    operands.forEach(operand -> checkOperand("reduction", operand, to));
    checkWrite(to);
    int[] from = operands.stream().mapToInt(this::address).toArray();
    int[] operandTerms = new int[from.length];
    int term = -1;
    for (int i = 0; i < to.count(); i++) {
      int offset = Terms.offsetOf(cells[from[0] + i]);
      boolean asBefore = i > 0;
      for (int k = 0; k < from.length; k++) {
        long symbol = cells[from[k] + i];
        if (Terms.offsetOf(symbol) != offset) {
          throw fault(
              "a reduction mixes input elements %d and %d"
                  .formatted(offset, Terms.offsetOf(symbol)));
        }
        asBefore &= operandTerms[k] == Terms.termOf(symbol);
        operandTerms[k] = Terms.termOf(symbol);
      }
      if (!asBefore) {
        term = terms.combine(operandTerms, rounds);
        if (terms.get(term).repeated() >= 0) {
          throw fault(
              "a reduction counts rank %d's input twice".formatted(terms.get(term).repeated()));
        }
      }
      cells[address(to) + i] = Terms.symbol(term, offset);
    }
    wrote(to);
  }

  /** The symbol that an element of the output ends up with. */
  long result(long element) {
    int at = bases[Region.OUTPUT] + (int) element;
    if (!defined.get(at)) {
      throw fault("ends without writing output[%d]".formatted(element));
    }
    return cells[at];
  }

  /** Blames the round that last wrote an element of the output. */
  Fault wrongResult(long element, String what) {
    int when = writtenIn[bases[Region.OUTPUT] + (int) element];
    return new Fault(rank, when, "output[%d] %s".formatted(element, what));
  }

  private void transfer(Memory source, Region from, Region to) {
    if (to.count() > 0) {
      System.arraycopy(source.cells, source.address(from), cells, address(to), (int) to.count());
      wrote(to);
    }
  }

  private void wrote(Region to) {
    mark(defined, to);
    if (to.buffer() == Region.OUTPUT) {
      Arrays.fill(writtenIn, address(to), address(to) + (int) to.count(), round);
    }
  }

  private void checkOperand(String step, Region from, Region to) {
    checkRead(from);
    checkBounds(to);
    if (from.count() != to.count()) {
      throw fault("a %s from %s to %s changes length".formatted(step, name(from), name(to)));
    }
    int distance = Math.abs(address(from) - address(to));
    if (distance > 0 && distance < to.count()) {
      throw fault("a %s from %s to %s overlaps in part".formatted(step, name(from), name(to)));
    }
  }

  private void checkRead(Region from) {
    checkBounds(from);
    if (!covers(defined, from)) {
      throw fault("reads " + name(from) + " before it is written");
    }
  }

  private void checkWrite(Region to) {
    checkBounds(to);
    if (to.count() > 0 && to.buffer() == Region.INPUT) {
      throw fault("writes " + name(to) + ", but the input is read-only");
    }
    if (to.count() > 0 && to.buffer() == Region.OUTPUT && readOnly) {
      throw fault("writes " + name(to) + ", which is read-only at the root");
    }
    if (touches(sending, to)) {
      throw fault("writes " + name(to) + " while a send may still read it");
    }
  }

  private void checkBounds(Region region) {
    int buffer = region.buffer();
    if (buffer < 0 || buffer >= lengths.length) {
      throw fault("uses " + name(region) + ", a buffer that does not exist");
    }
    if (region.count() != 0 && lengths[buffer] == 0 && !region.isTemporary()) {
      throw fault("uses " + name(region) + ", a buffer that this rank does not have");
    }
    if (region.offset() < 0 || region.count() < 0 || region.end() > lengths[buffer]) {
      throw fault(name(region) + " is out of bounds: the length is " + lengths[buffer]);
    }
    if (!region.isTemporary()
        && !covers(buffer == Region.INPUT ? inputBlocks : outputBlocks, region)) {
      throw fault(name(region) + " reaches into a gap between blocks");
    }
  }

  private void mark(BitSet set, Region region) {
    set.set(address(region), address(region) + (int) region.count());
  }

  private boolean covers(BitSet set, Region region) {
    return set.nextClearBit(address(region)) >= address(region) + region.count();
  }

  private boolean touches(BitSet set, Region region) {
    int next = set.nextSetBit(address(region));
    return next >= 0 && next < address(region) + region.count();
  }

  private int address(Region region) {
    return bases[region.buffer()] + (int) region.offset();
  }

  private int end(int buffer) {
    return Math.toIntExact(bases[buffer] + lengths[buffer]);
  }

  private Fault fault(String what) {
    return new Fault(rank, round, what);
  }

  private static long extent(List<Region> blocks) {
    long extent = 0;
    for (Region block : blocks) {
      extent = block.count() > 0 ? Math.max(extent, block.end()) : extent;
    }
    return extent;
  }

  private static String name(Region region) {
    String buffer =
        switch (region.buffer()) {
          case Region.INPUT -> "input";
          case Region.OUTPUT -> "output";
          default -> "temporary " + (region.buffer() - Region.FIRST_TEMPORARY);
        };
    return "%s[%d, %d)".formatted(buffer, region.offset(), region.end());
  }
}
