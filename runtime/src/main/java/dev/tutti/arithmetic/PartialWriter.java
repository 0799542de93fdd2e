package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.PartialBlock.EXCEPTION_BYTES;
import static dev.tutti.arithmetic.PartialBlock.NUMBERS;

import java.util.Arrays;

/**
 * Encodes a settled {@link Cascade} as a {@link PartialBlock}, with the tails that make it
 * shortest. The top level gives the heads, the next the rests that tails stand for, and whatever
 * lies deeper becomes exceptions.
 */
final class PartialWriter {
  /** A narrow head takes no level: so one for each but that of the tail, and a scaled one. */
  static final int MAX_EXCEPTIONS_EACH = Cascade.MAX_LEVELS;

  private final Cascade sums;
  private final Summands summands;
  private final Staging staging;
  private final Superaccumulator total;
  private final PartialBlock block = new PartialBlock();
  private final int[] codes = new int[NUMBERS];
  private final double[] narrowHeads = new double[NUMBERS];

  /** For each hard number, its sum if that is not finite, and otherwise 0. */
  private final double[] specials = new double[NUMBERS];

  /** For each hard number, the term that is scaled down to be in range, or 0. */
  private final double[] scaled = new double[NUMBERS];

  private boolean anyScaled;

  PartialWriter(Cascade sums, Summands summands, Staging staging, Superaccumulator total) {
    this.sums = sums;
    this.summands = summands;
    this.staging = staging;
    this.total = total;
  }

  /** Returns the block's length, and writes it only if there is room. */
  long write(Format format, long address, long room) {
    int count = sums.count();
    boolean anyHard = sums.anyHard();
    int exceptions = anyHard ? expandHardNumbers() : 0;
    double[] heads = format == Format.DOUBLE ? sums.level(0) : takeNarrowHeads(format);
    int restLevel = format == Format.DOUBLE ? 1 : 0;
    if (anyHard) {
      putSpecials(heads);
    }
    for (int level = restLevel + 1; level < sums.depth(); level++) {
      exceptions += countNonZero(sums.level(level), count);
    }

    int width = 0;
    int misfits = 0;
    if (sums.depth() > restLevel) {
      sums.kernel().encode(heads, sums.level(restLevel), Tails.offset(format), codes, 0, count);
      misfits = countMisfits(0, count);
      // A wider tail is tried only if it would be shorter with no misfit at all.
      for (int wider = Short.BYTES; wider <= Double.BYTES; wider *= 2) {
        int gain = misfits * EXCEPTION_BYTES - (wider - width) * count;
        int fewer = gain > 0 ? countMisfits(wider, count) : misfits;
        if (fewer * EXCEPTION_BYTES < gain) {
          width = wider;
          misfits = fewer;
        }
      }
    }
    block.place(format, address, count, width, exceptions + misfits);
    if (block.end() - address <= room) {
      block.writeHeader();
      staging.store(format, heads, block.heads(), count);
      if (block.exceptionCount() > 0) {
        writeExceptions(restLevel, misfits > 0 ? Tails.droppedBits(width) : 0);
      }
      if (width == Double.BYTES) {
        staging.store(Format.DOUBLE, sums.level(restLevel), block.tails(), count);
      } else if (width != 0) {
        staging.storeCodes(sums.kernel(), width, codes, block.tails(), count);
      }
    }
    if (anyScaled) {
      Arrays.fill(scaled, 0);
      anyScaled = false;
    }
    return block.end() - address;
  }

  /** Gives each hard number a true column, and returns how many need a scaled term too. */
  private int expandHardNumbers() {
    int scaledTerms = 0;
    for (int i = 0; i < sums.count(); i++) {
      specials[i] = 0;
      if (sums.isHard(i)) {
        sums.erase(i);
        double special = summands.sumAgain(i, total);
        specials[i] = special == 0 ? expand(i) : special;
        scaledTerms += scaled[i] == 0 ? 0 : 1;
      }
    }
    anyScaled = scaledTerms > 0;
    return scaledTerms;
  }

  /** Takes the total apart. Returns 0, or an infinity if it is more than any job can add up. */
  private double expand(int index) {
    double term = total.roundToNearest();
    if (Double.isInfinite(term)) {
      double top = total.roundScaledDown(PartialBlock.SCALE_BITS);
      if (Double.isInfinite(top)) {
        return top;
      }
      scaled[index] = top;
      total.addProduct(-top, PartialBlock.SCALE);
      term = total.roundToNearest();
    }
    int level = 0;
    do {
      sums.level(level++)[index] = term;
      total.add(-term);
      term = total.roundToNearest();
    } while (term != 0);
    return 0;
  }

  private void putSpecials(double[] heads) {
    for (int i = 0; i < sums.count(); i++) {
      if (specials[i] != 0) {
        heads[i] = specials[i];
      }
    }
  }

  /** Rounds the top level to the format, and leaves in the cascade what that lost. */
  private double[] takeNarrowHeads(Format format) {
    double[] top = sums.level(0);
    int count = sums.count();
    staging.round(format, top, narrowHeads, count);
    for (int i = 0; i < count; i++) {
      if (Double.isInfinite(narrowHeads[i])) {
        // Other terms may yet bring the sum back into the format's range.
        narrowHeads[i] = 0;
      }
    }
    for (int i = 0; i < count; i++) {
      // Negating the opposite difference keeps the sign of -0.
      top[i] = -(narrowHeads[i] - top[i]);
    }
    sums.settle();
    return narrowHeads;
  }

  private int countMisfits(int width, int count) {
    return sums.kernel().count(codes, Tails.droppedBits(width), 0, count);
  }

  private static int countNonZero(double[] strip, int count) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      found += strip[i] == 0 ? 0 : 1;
    }
    return found;
  }

  /** A rest that its tail cannot carry becomes an exception, and the tail 0. */
  private void writeExceptions(int restLevel, int droppedBits) {
    int depth = sums.depth();
    int next = 0;
    for (int i = 0; next < block.exceptionCount(); i++) {
      if (anyScaled && scaled[i] != 0) {
        block.writeException(next++, i, scaled[i], true);
      }
      if ((codes[i] & droppedBits) != 0) {
        block.writeException(next++, i, sums.level(restLevel)[i], false);
        codes[i] = 0;
      }
      for (int level = restLevel + 1; level < depth; level++) {
        double term = sums.level(level)[i];
        if (term != 0) {
          block.writeException(next++, i, term, false);
        }
      }
    }
  }
}
