package dev.tutti.schedule;

/**
 * One collective call as one rank sees it.
 *
 * <p>A buffer that the call does not use on this rank, such as the output of a gather away from the
 * root, must not be touched. A broadcast has only an output, which the root reads and never writes.
 * Even blocks are packed, except in the input of a reduce-scatter.
 *
 * @param root 0 where the collective has none
 */
public record Call(
    Collective collective, int rank, Layout layout, int root, Blocks inputs, Blocks outputs) {

  /** The number of ranks. */
  public int size() {
    return layout.size();
  }

  /** The input, where it is one vector. */
  public Region input() {
    return input(0);
  }

  /** The block of the input that is meant for a rank. */
  public Region input(int block) {
    return new Region(Region.INPUT, inputs.offset(block), inputs.count(block));
  }

  /** The output, where it is one vector. */
  public Region output() {
    return output(0);
  }

  /** The block of the output that comes from a rank. */
  public Region output(int block) {
    return new Region(Region.OUTPUT, outputs.offset(block), outputs.count(block));
  }

  /** The rank {@code distance} places further round the ring of all ranks; negative goes back. */
  public int neighbour(int distance) {
    return Math.floorMod(rank + distance, size());
  }
}
