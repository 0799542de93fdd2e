package dev.tutti.bench.ft;

import java.math.BigInteger;

/**
 * The field that FT starts from: NPB's sequence x(n+1) = 5^13 x(n) mod 2^46, scaled to (0, 1), two
 * numbers to a point.
 */
final class RandomField {
  private static final long SEED = 314_159_265;
  private static final long MULTIPLIER = 1_220_703_125;
  private static final long MODULUS = 1L << 46;

  private long state;

  /** Jumps to a point, whose number is i + nx (j + ny k). */
  RandomField(long point) {
    BigInteger jump =
        BigInteger.valueOf(MULTIPLIER)
            .modPow(BigInteger.valueOf(2 * point), BigInteger.valueOf(MODULUS));
    state = times(SEED, jump.longValueExact());
  }

  /** By turns a real part, and an imaginary one. */
  double next() {
    state = times(state, MULTIPLIER);
    return (double) state / MODULUS;
  }

  /** Overflow loses only bits that the modulus drops anyway. */
  private static long times(long a, long b) {
    return (a * b) & (MODULUS - 1);
  }
}
