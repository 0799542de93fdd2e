package dev.tutti.schedule;

import java.util.List;
import java.util.Set;

/**
 * What one rank does for one call.
 *
 * <p>The sends and receives of a round run concurrently. Its copies and reductions follow in order
 * once all its receives have arrived, while its sends may still be read. The round ends when those
 * sends are complete, and a send is only sure to complete once the receiver has all the receives of
 * its own round: a reduction reads its operands where the senders keep them.
 *
 * @param temporaries the length of each temporary buffer
 * @param partials the {@link Region#buffer} of each temporary that is a {@link Steps#partial}
 */
public record Schedule(List<List<Step>> rounds, List<Long> temporaries, Set<Integer> partials) {
  /** Whether a region lies in a {@link Steps#partial}. */
  public boolean isPartial(Region region) {
    return partials.contains(region.buffer());
  }
}
