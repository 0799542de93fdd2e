package dev.tutti.bench.ft;

import dev.tutti.Communicator;
import dev.tutti.Slice;
import dev.tutti.Tutti;
import dev.tutti.Type;
import java.lang.foreign.MemorySegment;

/** A rank's two slabs, in library buffers, and the all-to-all that turns one into the other. */
final class Transpose {
  final MemorySegment zSlab;
  final MemorySegment ySlab;

  private final Communicator world;
  private final Slabs slabs;
  private long nanos;

  Transpose(Communicator world, Slabs slabs) {
    this.world = world;
    this.slabs = slabs;
    this.zSlab = Tutti.allocate(slabs.zSlabBytes());
    this.ySlab = Tutti.allocate(slabs.ySlabBytes());
  }

  void toYSlab() {
    exchange(zSlab, slabs.zSlabBlocks(), ySlab, slabs.ySlabBlocks());
  }

  void toZSlab() {
    exchange(ySlab, slabs.ySlabBlocks(), zSlab, slabs.zSlabBlocks());
  }

  /** The time in all exchanges so far, which includes waiting for ranks that came later. */
  long nanos() {
    return nanos;
  }

  private void exchange(MemorySegment from, long[] sent, MemorySegment to, long[] received) {
    Slice send = Slice.of(from, Type.DOUBLE);
    Slice receive = Slice.of(to, Type.DOUBLE);
    long start = System.nanoTime();
    if (slabs.isEven()) {
      world.allToAll(send, receive);
    } else {
      world.allToAll(send, sent, null, receive, received, null);
    }
    nanos += System.nanoTime() - start;
  }
}
