package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Memory.Longs;
import dev.tutti.schedule.Collective;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** One collective call on known data, checked against what its definition says. */
record Trial(
    Communicator world, Memory memory, long count, int root, boolean inPlace, boolean waits) {
  private static final long UNTOUCHED = -1;

  void check(Collective collective) {
    switch (collective) {
      case BARRIER -> call(world::barrier, Nonblocking::barrier);
      case BROADCAST -> broadcast();
      case REDUCE -> reduce();
      case ALLREDUCE -> allReduce();
      case SCAN -> scan();
      case EXSCAN -> exclusiveScan();
      case REDUCE_SCATTER -> reduceScatter();
      case REDUCE_SCATTERV -> reduceScatterv();
      case GATHER, GATHERV -> gather(collective == Collective.GATHERV);
      case SCATTER, SCATTERV -> scatter(collective == Collective.SCATTERV);
      case ALLGATHER, ALLGATHERV -> allGather(collective == Collective.ALLGATHERV);
      case ALLTOALL, ALLTOALLV -> allToAll(collective == Collective.ALLTOALLV);
    }
  }

  private interface Starter {
    Request start(Nonblocking calls);
  }

  /** Where each rank's block lies. Uneven ones are in reverse order, with gaps, and some empty. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Layout(long[] counts, long[] offsets, long extent) {
    /** The contents of a buffer whose blocks hold these values, and whose gaps are untouched. */
    long[] contents(IntFunction<LongUnaryOperator> valuesOfBlock) {
      long[] all = new long[(int) extent];
      Arrays.fill(all, UNTOUCHED);
      for (int rank = 0; rank < counts.length; rank++) {
        LongUnaryOperator values = valuesOfBlock.apply(rank);
        for (int i = 0; i < counts[rank]; i++) {
          all[(int) offsets[rank] + i] = values.applyAsLong(i);
        }
      }
      return all;
    }
  }

  private Layout layout(boolean uneven, int salt) {
    int size = world.size();
    long[] counts = new long[size];
    long[] offsets = new long[size];
    long next = 0;
    for (int i = 0; i < size; i++) {
      int rank = uneven ? size - 1 - i : i;
      counts[rank] = uneven ? count * ((rank + salt + 2) % 4) / 2 : count;
      offsets[rank] = next;
      next += counts[rank] + (uneven ? 1 : 0);
    }
    return new Layout(counts, offsets, next);
  }

  private static LongUnaryOperator dataOf(int rank) {
    return i -> (i + 1) * 1_000_003 + rank * (i % 97 + 1);
  }

  private static LongUnaryOperator sumOf(int ranks, long from) {
    return i ->
        ranks * (from + i + 1) * 1_000_003 + ranks * (ranks - 1L) / 2 * ((from + i) % 97 + 1);
  }

  private Longs own(long length) {
    return memory.longs(length, dataOf(world.rank()));
  }

  private Longs holding(long[] values) {
    return memory.longs(values.length, i -> values[(int) i]);
  }

  private Longs resultFor(Longs in, long length) {
    return inPlace ? in : memory.blank(length);
  }

  private void call(Runnable blocking, Starter starter) {
    if (waits) {
      blocking.run();
    } else {
      starter.start(world.nonblocking()).await();
    }
  }

  private void expect(Longs got, long length, LongUnaryOperator values) {
    expect(
        Arrays.copyOf(got.values(), (int) length),
        LongStream.range(0, length).map(values).toArray());
  }

  private void expect(long[] got, long[] expected) {
    assertThat(Arrays.mismatch(got, expected)).as("first wrong element in %s", this).isEqualTo(-1);
  }

  private void broadcast() {
    Longs data = own(count);
    call(() -> world.broadcast(data.buffer(), root), c -> c.broadcast(data.buffer(), root));
    expect(data, count, dataOf(root));
  }

  private void reduce() {
    Longs in = own(count);
    Longs out = resultFor(in, count);
    Slice to = world.rank() == root ? out.buffer() : null;
    call(
        () -> world.reduce(in.buffer(), to, Op.SUM, root),
        c -> c.reduce(in.buffer(), to, Op.SUM, root));
    expect(
        to == null ? in : out, count, to == null ? dataOf(world.rank()) : sumOf(world.size(), 0));
  }

  private void allReduce() {
    Longs in = own(count);
    Longs out = resultFor(in, count);
    call(
        () -> world.allReduce(in.buffer(), out.buffer(), Op.SUM),
        c -> c.allReduce(in.buffer(), out.buffer(), Op.SUM));
    expect(out, count, sumOf(world.size(), 0));
  }

  private void scan() {
    Longs in = own(count);
    Longs out = resultFor(in, count);
    call(
        () -> world.scan(in.buffer(), out.buffer(), Op.SUM),
        c -> c.scan(in.buffer(), out.buffer(), Op.SUM));
    expect(out, count, sumOf(world.rank() + 1, 0));
  }

  private void exclusiveScan() {
    Longs in = own(count);
    Longs out = resultFor(in, count);
    long[] before = out.values();
    call(
        () -> world.exclusiveScan(in.buffer(), out.buffer(), Op.SUM),
        c -> c.exclusiveScan(in.buffer(), out.buffer(), Op.SUM));
    expect(out, count, world.rank() == 0 ? i -> before[(int) i] : sumOf(world.rank(), 0));
  }

  private void reduceScatter() {
    Longs in = own(count * world.size());
    Longs out = resultFor(in, count);
    call(
        () -> world.reduceScatter(in.buffer(), out.buffer(), Op.SUM),
        c -> c.reduceScatter(in.buffer(), out.buffer(), Op.SUM));
    expect(out, count, sumOf(world.size(), count * world.rank()));
  }

  private void reduceScatterv() {
    long[] counts = layout(true, 0).counts();
    Longs in = own(Arrays.stream(counts).sum());
    Longs out = resultFor(in, counts[world.rank()]);
    call(
        () -> world.reduceScatter(in.buffer(), counts, out.buffer(), Op.SUM),
        c -> c.reduceScatter(in.buffer(), counts, out.buffer(), Op.SUM));
    long from = Arrays.stream(counts, 0, world.rank()).sum();
    expect(out, counts[world.rank()], sumOf(world.size(), from));
  }

  /** An output that is blank, or in place has this rank's own block already. */
  private Longs toGatherIn(Layout layout) {
    return holding(
        layout.contents(rank -> inPlace && rank == world.rank() ? dataOf(rank) : _ -> UNTOUCHED));
  }

  private Slice ownBlock(Layout layout, Longs whole) {
    return whole.part(layout.offsets()[world.rank()], layout.counts()[world.rank()]);
  }

  private void gather(boolean uneven) {
    Layout layout = layout(uneven, 0);
    boolean isRoot = world.rank() == root;
    Longs out = toGatherIn(layout);
    Slice in =
        inPlace && isRoot ? ownBlock(layout, out) : own(layout.counts()[world.rank()]).buffer();
    Slice to = isRoot ? out.buffer() : null;
    long[] counts = isRoot ? layout.counts() : null;
    if (uneven) {
      call(
          () -> world.gather(in, to, counts, layout.offsets(), root),
          c -> c.gather(in, to, counts, layout.offsets(), root));
    } else {
      call(() -> world.gather(in, to, root), c -> c.gather(in, to, root));
    }
    if (isRoot) {
      expect(out.values(), layout.contents(Trial::dataOf));
    }
  }

  private void scatter(boolean uneven) {
    Layout layout = layout(uneven, 0);
    boolean isRoot = world.rank() == root;
    Longs in = holding(layout.contents(Trial::dataOf));
    long length = layout.counts()[world.rank()];
    Longs out = memory.blank(length);
    Slice to = inPlace && isRoot ? ownBlock(layout, in) : out.buffer();
    Slice from = isRoot ? in.buffer() : null;
    long[] counts = isRoot ? layout.counts() : null;
    if (uneven) {
      call(
          () -> world.scatter(from, counts, layout.offsets(), to, root),
          c -> c.scatter(from, counts, layout.offsets(), to, root));
    } else {
      call(() -> world.scatter(from, to, root), c -> c.scatter(from, to, root));
    }
    expect(in.values(), layout.contents(Trial::dataOf));
    expect(out, length, inPlace && isRoot ? _ -> UNTOUCHED : dataOf(world.rank()));
  }

  private void allGather(boolean uneven) {
    Layout layout = layout(uneven, 0);
    Longs out = toGatherIn(layout);
    Slice to = out.buffer();
    Slice in = inPlace ? to : own(layout.counts()[world.rank()]).buffer();
    if (uneven) {
      call(
          () -> world.allGather(in, to, layout.counts(), layout.offsets()),
          c -> c.allGather(in, to, layout.counts(), layout.offsets()));
    } else {
      call(() -> world.allGather(in, to), c -> c.allGather(in, to));
    }
    expect(out.values(), layout.contents(Trial::dataOf));
  }

  private void allToAll(boolean uneven) {
    int rank = world.rank();
    int size = world.size();
    Layout layout = layout(uneven, rank);
    Longs in = holding(layout.contents(peer -> dataOf(rank * size + peer)));
    Longs out = resultFor(in, layout.extent());
    long[] counts = layout.counts();
    long[] offsets = layout.offsets();
    if (uneven) {
      call(
          () -> world.allToAll(in.buffer(), counts, offsets, out.buffer(), counts, offsets),
          c -> c.allToAll(in.buffer(), counts, offsets, out.buffer(), counts, offsets));
    } else {
      call(
          () -> world.allToAll(in.buffer(), out.buffer()),
          c -> c.allToAll(in.buffer(), out.buffer()));
    }
    expect(out.values(), layout.contents(peer -> dataOf(peer * size + rank)));
  }
}
