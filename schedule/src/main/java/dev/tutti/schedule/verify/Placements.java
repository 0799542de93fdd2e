package dev.tutti.schedule.verify;

import dev.tutti.schedule.Layout;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways to place ranks on several hosts on which an algorithm is proved. */
final class Placements {
  private Placements() {}

  /** All kinds on few ranks. On more, the kinds take turns, two for each number of ranks. */
  static List<Layout> of(int size) {
    Random random = new Random(size);
    int side = (int) Math.ceil(Math.sqrt(size));
    List<Layout> kinds =
        Stream.<IntUnaryOperator>of(
                rank -> rank, // one rank a host
                rank -> rank / 2, // many small blocks
                rank -> rank / side, // square blocks
                rank -> rank % 2, // round-robin on two hosts
                rank -> rank % side, // round-robin on more
                rank -> rank == size / 2 ? 1 : 0, // one rank beside many
                rank -> rank < size / 2 ? 0 : rank, // a full host beside many of one rank
                rank -> (int) Math.sqrt(2 * rank), // blocks that grow
                _ -> random.nextInt(side + 1)) // shuffled
            .map(hostOf -> Layout.of(IntStream.range(0, size).map(hostOf).toArray()))
            .toList();
    Stream<Layout> chosen =
        size <= Case.EXHAUSTIVE_RANKS
            ? kinds.stream()
            : Stream.of(
                kinds.get(2 * size % kinds.size()), kinds.get((2 * size + 1) % kinds.size()));
    return chosen.filter(layout -> layout.hosts() > 1).distinct().toList();
  }
}
