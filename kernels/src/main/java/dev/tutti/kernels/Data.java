package dev.tutti.kernels;

import java.util.random.RandomGenerator;

/** What the inputs hold. The exact sum's speed depends on it, and a plain sum's does not. */
public enum Data {
  /** Standard normal. */
  NORMAL,
  /** Either sign, and magnitudes spread evenly over so many powers of ten. */
  SIX_DECADES,
  THIRTY_DECADES,
  /** Thirty decades, where all of an element's terms but two come in opposite pairs. */
  CANCELLING;

  /** Draws the terms of one element. */
  void draw(double[] terms, RandomGenerator random) {
    for (int i = 0; i < terms.length; i++) {
      boolean mirrors = this == CANCELLING && i >= 2 && i % 2 == 1;
      terms[i] = mirrors ? -terms[i - 1] : next(random);
    }
    for (int i = terms.length - 1; i > 0; i--) {
      int other = random.nextInt(i + 1);
      double term = terms[i];
      terms[i] = terms[other];
      terms[other] = term;
    }
  }

  private double next(RandomGenerator random) {
    if (this == NORMAL) {
      return random.nextGaussian();
    }
    double decades = this == SIX_DECADES ? 6 : 30;
    return (random.nextBoolean() ? 1 : -1) * Math.pow(10, decades * (random.nextDouble() - 0.5));
  }
}
