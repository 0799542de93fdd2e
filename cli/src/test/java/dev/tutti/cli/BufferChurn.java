package dev.tutti.cli;

import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Slice;
import dev.tutti.Tutti;
import dev.tutti.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * Sums in 40 new buffers of 4 MiB. With the argument {@code keep}, it holds on to a slice of each.
 */
final class BufferChurn {
  private static final long BYTES = 4 << 20;

  private BufferChurn() {}

  public static void main(String[] arguments) {
    List<MemorySegment> kept = new ArrayList<>();
    try (Communicator world = Tutti.join()) {
      long total = 0;
      for (int i = 1; i <= 40; i++) {
        MemorySegment buffer = Tutti.allocate(BYTES);
        MemorySegment last = buffer.asSlice(BYTES - Long.BYTES);
        last.set(ValueLayout.JAVA_LONG, 0, last.get(ValueLayout.JAVA_LONG, 0) + i);
        world.allReduce(Slice.of(buffer, Type.LONG), Op.SUM);
        if (arguments[0].equals("keep")) {
          kept.add(last);
        } else {
          total += last.get(ValueLayout.JAVA_LONG, 0);
        }
      }
      System.gc();
      System.out.println(
          total + kept.stream().mapToLong(s -> s.get(ValueLayout.JAVA_LONG, 0)).sum());
    }
  }
}
