package dev.tutti.arithmetic;

import java.util.Arrays;

/**
 * A fixed-point number wide enough for any sum of doubles and of their products, after Kulisch and
 * Neal. Not thread-safe, even for reading.
 *
 * <pre>
 * words 0 to 133    limbs: word i counts units of 2^(32 i - 2148), and may be negative
 * words 134 to 138  nonzero once a NaN, +infinity, -infinity, -0, or any other term was added
 * </pre>
 *
 * A limb holds 32 bits in a 64-bit word, so carries can wait for many additions. Once they are
 * made, adding accumulators is adding their words.
 */
public final class Superaccumulator {
  private static final int LIMB_BITS = 32;
  private static final long LIMB_MASK = (1L << LIMB_BITS) - 1;

  /** Products span 4196 bits, which leaves 91 for carries and one for the sign. */
  static final int LIMBS = 134;

  private static final int NAN = LIMBS;
  private static final int POSITIVE_INFINITY = LIMBS + 1;
  private static final int NEGATIVE_INFINITY = LIMBS + 2;
  private static final int NEGATIVE_ZERO = LIMBS + 3;
  private static final int OTHER_TERM = LIMBS + 4;
  private static final int WORDS = LIMBS + 5;

  private static final int FRACTION_BITS = 52;
  private static final int PRECISION = FRACTION_BITS + 1;
  private static final int EXPONENT_MASK = 0x7FF;

  /** The bit that stands for {@link Double#MIN_VALUE}. Bit 0 stands for its square. */
  private static final int MIN_VALUE_BIT = 1074;

  /** A deposit changes a word by at most 2^52, so this many cannot overflow one. */
  private static final int DEPOSITS_BETWEEN_CARRIES = 2000;

  /** Up to this many terms are added faster one by one. */
  private static final int SHORT_TERMS = 32;

  private final long[] words = new long[WORDS];
  private int deposits;

  public void clear() {
    Arrays.fill(words, 0);
    deposits = 0;
  }

  public void add(double term) {
    if (term == 0 || !Double.isFinite(term)) {
      addSpecial(term);
      return;
    }
    long bits = Double.doubleToRawLongBits(term);
    deposit(significand(bits), scale(bits) + MIN_VALUE_BIT);
  }

  /** Adds a range of terms, which the caller has checked. */
  public void add(double[] terms, int from, int to) {
    provider(to - from).sum(terms, from, to, this);
  }

  /** Adds a range of true products, which the caller has checked. */
  public void addProducts(double[] a, double[] b, int from, int to) {
    provider(to - from).dot(a, b, from, to, this);
  }

  /** Adds all that another accumulator holds. It may be this one. */
  public void add(Superaccumulator other) {
    long[] theirs = other.words();
    carry();
    for (int i = 0; i < WORDS; i++) {
      words[i] += theirs[i];
    }
    carry();
  }

  /** Adds the true product, even if no double comes near it. */
  public void addProduct(double a, double b) {
    if (a == 0 || b == 0 || !Double.isFinite(a) || !Double.isFinite(b)) {
      addSpecial(a * b);
      return;
    }
    long aBits = Double.doubleToRawLongBits(a);
    long bBits = Double.doubleToRawLongBits(b);
    long x = significand(aBits);
    long y = significand(bBits);
    long low = x * y;
    long high = Math.multiplyHigh(x, y);
    int bit = scale(aBits) + scale(bBits);
    deposit(low & ((1L << PRECISION) - 1), bit);
    deposit((high << (Long.SIZE - PRECISION)) | (low >>> PRECISION), bit + PRECISION);
  }

  /**
   * The live state, with all carries made. The caller may add to it, word by word, the states of up
   * to 2^31 others, and must then call {@link #carry}.
   */
  public long[] words() {
    carry();
    return words;
  }

  /**
   * Brings every limb but the last into [0, 2^32). A total too large for the last, which only
   * adding accumulators over and over can reach, becomes an infinity.
   */
  public void carry() {
    long carry = 0;
    for (int i = 0; i < LIMBS - 1; i++) {
      long limb = words[i] + carry;
      words[i] = limb & LIMB_MASK;
      carry = limb >> LIMB_BITS;
    }
    long last = words[LIMBS - 1] + carry;
    if (last != (int) last) {
      words[last > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY] = 1;
      last = 0;
    }
    words[LIMBS - 1] = last;
    for (int i = LIMBS; i < WORDS; i++) {
      words[i] = Math.min(words[i], 1);
    }
    deposits = 0;
  }

  /** The nearest double, or the even one of two. */
  public double roundToNearest() {
    return round(false, MIN_VALUE_BIT);
  }

  /** The total as {@link Rounding} rounds to odd, for a narrower format. */
  double roundToOdd() {
    return round(true, MIN_VALUE_BIT);
  }

  /** The double that is nearest to the total divided by 2^bits. */
  double roundScaledDown(int bits) {
    return round(false, MIN_VALUE_BIT + bits);
  }

  private static Provider provider(int terms) {
    return terms <= SHORT_TERMS ? ScalarProvider.INSTANCE : Provider.BEST;
  }

  private void addSpecial(double term) {
    if (term == 0) {
      words[Double.doubleToRawLongBits(term) < 0 ? NEGATIVE_ZERO : OTHER_TERM] = 1;
    } else if (Double.isNaN(term)) {
      words[NAN] = 1;
    } else {
      words[term > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY] = 1;
    }
  }

  /** Adds a value of at most 2^53 in magnitude, shifted left by so many bits. */
  private void deposit(long value, int bit) {
    int limb = bit >>> 5;
    int shift = bit & (LIMB_BITS - 1);
    words[limb] += (value << shift) & LIMB_MASK;
    words[limb + 1] += value >> (LIMB_BITS - shift);
    words[OTHER_TERM] = 1;
    if (++deposits == DEPOSITS_BETWEEN_CARRIES) {
      carry();
    }
  }

  /** A finite double is its signed significand, times 2^scale, times {@link Double#MIN_VALUE}. */
  private static long significand(long bits) {
    long magnitude = (bits & Long.MAX_VALUE) - ((long) scale(bits) << FRACTION_BITS);
    long sign = bits >> 63;
    return (magnitude ^ sign) - sign;
  }

  private static int scale(long bits) {
    return Math.max(((int) (bits >>> FRACTION_BITS) & EXPONENT_MASK) - 1, 0);
  }

  /** Rounds to a double in which the given bit stands for {@link Double#MIN_VALUE}. */
  private double round(boolean toOdd, int minValueBit) {
    carry();
    if ((words[NAN] | (words[POSITIVE_INFINITY] & words[NEGATIVE_INFINITY])) != 0) {
      return Double.NaN;
    }
    if ((words[POSITIVE_INFINITY] | words[NEGATIVE_INFINITY]) != 0) {
      return words[POSITIVE_INFINITY] != 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }
    int lowest = 0;
    while (lowest < LIMBS && words[lowest] == 0) {
      lowest++;
    }
    if (lowest == LIMBS) {
      return words[NEGATIVE_ZERO] > words[OTHER_TERM] ? -0.0 : 0.0;
    }
    double magnitude = roundMagnitude(lowest, toOdd, minValueBit);
    return words[LIMBS - 1] < 0 ? -magnitude : magnitude;
  }

  private double roundMagnitude(int lowest, boolean toOdd, int minValueBit) {
    int highest = LIMBS - 1;
    while (digit(highest, lowest) == 0) {
      highest--;
    }
    int length =
        highest * LIMB_BITS + Long.SIZE - Long.numberOfLeadingZeros(digit(highest, lowest));
    int scale = Math.max(length - PRECISION - minValueBit, 0);
    if (scale >= EXPONENT_MASK - 1) {
      return Double.POSITIVE_INFINITY;
    }
    int halfBit = scale + minValueBit - 1;
    int limb = halfBit / LIMB_BITS;
    int shift = halfBit % LIMB_BITS;
    long upper = digit(limb + 1, lowest) | (digit(limb + 2, lowest) << LIMB_BITS);
    long halves = (digit(limb, lowest) >>> shift) | (upper << (LIMB_BITS - shift));
    long half = halves & 1;
    long sticky = lowest * LIMB_BITS + Long.numberOfTrailingZeros(words[lowest]) < halfBit ? 1 : 0;
    // The significand's leading bit, and any carry out of it, add themselves to the exponent.
    long truncated = ((long) scale << FRACTION_BITS) + (halves >>> 1);
    return Double.longBitsToDouble(
        toOdd ? truncated | half | sticky : truncated + (half & (sticky | truncated)));
  }

  /** A limb of the total's absolute value, given the lowest limb that is not zero. */
  private long digit(int limb, int lowest) {
    if (words[LIMBS - 1] >= 0) {
      return words[limb];
    }
    return (limb <= lowest ? -words[limb] : ~words[limb]) & LIMB_MASK;
  }
}
