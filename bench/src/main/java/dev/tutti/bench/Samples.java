package dev.tutti.bench;

import dev.tutti.Type;
import dev.tutti.bench.Layout.Piece;

/**
 * The values that ranks send, and their true sums, with no use of the library's arithmetic. Any
 * rank can work out any other's. Elements are given as their bits, sign-extended.
 */
sealed interface Samples permits RandomIntegers, NormalSamples {
  static Samples of(Type type, int ranks) {
    return switch (type) {
      case FLOAT16, BFLOAT16, FLOAT, DOUBLE -> new NormalSamples(type, ranks);
      default -> new RandomIntegers(type, new SplitMix(ranks));
    };
  }

  /** An element of a rank's input. Each round has other values. */
  long element(int round, int rank, long index);

  /** The element nearest to the true sum, at an index of a piece of the output. */
  long sum(int round, Piece piece, long index);

  /** Whether plain additions, in some order, could have given an element other than the sum. */
  boolean isPlausibleSum(long bits, int round, Piece piece, long index);

  /** How often a vector may be summed over all ranks in place before an element can overflow. */
  int sumsBeforeOverflow();

  /** An element for a message. */
  String text(long bits);

  default boolean isFloating() {
    return this instanceof NormalSamples;
  }
}
