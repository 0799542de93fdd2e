package dev.tutti.schedule;

import java.util.ArrayList;
import java.util.List;

/**
 * A slice of a long reduction. Elements are independent, so a reduction may run slice by slice: its
 * temporaries stay small and in cache, and ranks down a chain start before the first has finished.
 * After each repeat, the input and the output both move on by one slice.
 */
public record Pass(Call call, long repeats) {
  /** Cuts a reducing call so that no block of any pass is longer than {@code slice} elements. */
  public static List<Pass> cut(Call call, long slice) {
    int blocks = call.inputs() instanceof Blocks.Uneven ? call.size() : 1;
    List<Pass> passes = new ArrayList<>();
    for (long done = 0; ; ) {
      long shortest = Long.MAX_VALUE;
      for (int block = 0; block < blocks; block++) {
        long left = call.inputs().count(block) - done;
        shortest = left > 0 ? Math.min(shortest, left) : shortest;
      }
      if (shortest == Long.MAX_VALUE) {
        return passes;
      }
      Blocks inputs = call.inputs().cut(done, slice);
      Blocks outputs = call.outputs().cut(done, slice);
      long repeats = Math.max(1, shortest / slice);
      passes.add(
          new Pass(
              new Call(call.collective(), call.rank(), call.layout(), call.root(), inputs, outputs),
              repeats));
      done += repeats * slice;
    }
  }
}
