package dev.tutti.startup;

import dev.tutti.memory.SegmentId;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * What a rank tells the others at start-up.
 *
 * @param cpus the CPUs that it may run on, as a bit mask
 * @param board the host's board, from the one rank that made it
 */
record Card(SegmentId heap, BigInteger cpus, @Nullable SegmentId board) {
  String encode() {
    return String.join(" ", heap.encode(), cpus.toString(16), board == null ? "-" : board.encode());
  }

  static Card parse(String text) {
    String[] words = text.split(" ", -1);
    return new Card(
        SegmentId.parse(words[0]),
        new BigInteger(words[1], 16),
        words[2].equals("-") ? null : SegmentId.parse(words[2]));
  }
}
