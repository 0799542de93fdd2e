package dev.tutti.schedule;

import java.util.function.BiConsumer;

/**
 * One way to carry out a collective.
 *
 * @param summary one line for users: the idea and the cost, for P ranks, H hosts and n elements
 * @param guarantee how the operands of a reduction meet
 * @param splitsVector whether each rank reduces only its own part of a vector
 * @param recipe writes one rank's steps
 */
public record Algorithm(
    Collective collective,
    String name,
    String summary,
    Guarantee guarantee,
    boolean splitsVector,
    BiConsumer<Call, Steps> recipe) {

  /** The steps of the call's rank, for an input and an output that do not overlap. */
  public Schedule schedule(Call call) {
    Steps steps = new Steps();
    recipe.accept(call, steps);
    return steps.build();
  }
}
