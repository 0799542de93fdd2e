package dev.tutti.arithmetic;

import java.util.List;
import java.util.random.RandomGenerator;

/** Kinds of data to add up. Between them they reach every tier of the exact sum. */
public enum Terms {
  NORMAL,
  SIX_DECADES,
  THIRTY_DECADES,
  /** Any finite value, with all exponents equally likely. */
  WHOLE_RANGE,
  /** Pairs of opposites, from a range of random width, and one or two terms that survive. */
  CANCELLING,
  /** A few powers of two about one precision apart, which land on and beside rounding ties. */
  TIES,
  /** Full significands whose exponents lie about as far apart as a cheap accumulator can hold. */
  BORDERLINE,
  NEAR_OVERFLOW,
  NEAR_UNDERFLOW,
  /** Mostly -0. */
  ZEROS,
  /** Now and then an infinity or a NaN. */
  NOT_FINITE;

  public static Terms any(RandomGenerator random) {
    return List.of(values()).get(random.nextInt(values().length));
  }

  /** The bits of a value of any kind, now and then of a NaN with a sign and a payload. */
  public static long anyBits(Oracle format, RandomGenerator random) {
    return random.nextInt(50) == 0
        ? -1L >>> (Long.SIZE - 8 * format.element().width())
        : format.encode(any(random).draw(format, 1, random)[0]);
  }

  /** The terms of one sum, all of them values of the format. */
  public double[] draw(Oracle format, int count, RandomGenerator random) {
    double[] terms = new double[count];
    int reach = 1 + random.nextInt(random.nextBoolean() ? format.maxExponent() : 15);
    for (int i = 0; i < count; i++) {
      boolean mirrors = this == CANCELLING && i % 2 == 1 && i < count - 1;
      terms[i] = mirrors ? -terms[i - 1] : format.round(next(format, reach, random));
    }
    for (int i = count - 1; i > 0; i--) {
      int other = random.nextInt(i + 1);
      double term = terms[i];
      terms[i] = terms[other];
      terms[other] = term;
    }
    return terms;
  }

  private double next(Oracle format, int reach, RandomGenerator random) {
    double sign = random.nextBoolean() ? 1 : -1;
    double significand = sign * random.nextDouble(1, 1.99);
    int top = format.maxExponent();
    int precision = format.precision();
    return switch (this) {
      case NORMAL -> random.nextGaussian();
      case SIX_DECADES -> sign * Math.pow(10, random.nextDouble(-3, 3));
      case THIRTY_DECADES ->
          sign * Math.min(Math.pow(10, random.nextDouble(-15, 15)), format.maxValue());
      case WHOLE_RANGE -> Math.scalb(significand, random.nextInt(-top - precision, top + 1));
      case CANCELLING -> Math.scalb(significand, random.nextInt(-reach, reach));
      case TIES -> Math.scalb(sign, top / 2 - random.nextInt(5) * precision + random.nextInt(2));
      case BORDERLINE ->
          random.nextInt(4) > 0
              ? Math.abs(significand)
              : Math.scalb(significand, -(format == Oracle.DOUBLE ? 36 : 20) - reach % 16);
      case NEAR_OVERFLOW ->
          random.nextBoolean()
              ? sign * format.maxValue()
              : Math.scalb(sign, top - random.nextInt(precision + 3));
      case NEAR_UNDERFLOW ->
          Math.scalb(significand * format.minValue(), random.nextInt(precision + 3));
      case ZEROS -> random.nextInt(8) > 0 ? -0.0 : sign * random.nextInt(2);
      case NOT_FINITE ->
          random.nextInt(200) > 0 ? significand : random.nextInt(3) > 0 ? sign / 0 : Double.NaN;
    };
  }
}
