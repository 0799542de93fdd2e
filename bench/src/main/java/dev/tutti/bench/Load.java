package dev.tutti.bench;

/**
 * The data of one row of results.
 *
 * @param bytes the size that the row shows
 * @param count the elements of the vector, or of the mean block
 * @param spare how many ranks, from 0, have one element more
 * @param uneven whether blocks are by turns half as long again and half as long as the mean
 */
record Load(long bytes, long count, long spare, boolean uneven) {
  /** The elements in one of the blocks. */
  long block(int index, int ranks) {
    boolean hasPartner = (index ^ 1) < ranks;
    long skew = uneven && hasPartner ? count / 2 : 0;
    return count + (index < spare ? 1 : 0) + (index % 2 == 0 ? skew : -skew);
  }
}
