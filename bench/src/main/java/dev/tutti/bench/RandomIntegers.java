package dev.tutti.bench;

import dev.tutti.Type;
import dev.tutti.bench.Layout.Piece;

/** Integers with every bit pseudo-random. Their sums wrap round, in any order alike. */
record RandomIntegers(Type type, SplitMix random) implements Samples {
  @Override
  public long element(int round, int rank, long index) {
    return narrow(random.at(round, rank, index).nextLong());
  }

  @Override
  public long sum(int round, Piece piece, long index) {
    long sum = 0;
    for (int rank = piece.fromRank(); rank < piece.toRank(); rank++) {
      sum += element(round, rank, piece.offset() + index);
    }
    return narrow(sum);
  }

  @Override
  public boolean isPlausibleSum(long bits, int round, Piece piece, long index) {
    return false;
  }

  @Override
  public int sumsBeforeOverflow() {
    return Integer.MAX_VALUE;
  }

  @Override
  public String text(long bits) {
    return String.valueOf(type == Type.CHAR ? bits & Character.MAX_VALUE : bits);
  }

  private long narrow(long value) {
    int unused = Long.SIZE - Byte.SIZE * type.bytes();
    return value << unused >> unused;
  }
}
