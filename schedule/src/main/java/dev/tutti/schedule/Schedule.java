package dev.tutti.schedule;

import java.util.List;

/**
 * What one rank does for one call.
 *
 * <p>The sends and receives of a round run concurrently. Its copies and reductions follow in order
 * once all its receives have arrived, while its sends may still be read. The round ends when those
 * sends are complete, and a send is only sure to complete once the receiver has all the receives of
 * its own round: a reduction reads its operands where the senders keep them.
 *
 * @param temporaries the length of each temporary buffer
 */
public record Schedule(List<List<Step>> rounds, List<Long> temporaries) {}
