package dev.tutti.kernels;

import dev.tutti.arithmetic.Element;
import dev.tutti.memory.Raw;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;

/** Vectors to add up, and room for their sum. Making new inputs overwrites the last ones. */
final class Inputs {
  /** How much may be written at the target. */
  static final long ROOM_BYTES = Place.MEMORY.bytes;

  private static final long PAGE_BYTES = 4096;

  /** Shared by all trials, because faulting it in takes longer than a trial does. */
  private static final long MEMORY =
      Arena.global().allocate(Place.MEMORY.bytes + ROOM_BYTES, PAGE_BYTES).address();

  final Element element;
  final long[] operands;
  final long target;

  /** The size of each vector. */
  final long bytes;

  /** Larger inputs repeat the cache-sized ones, since drawing them all would take seconds. */
  Inputs(Element element, Place place, int n, Data data) {
    this.element = element;
    bytes = place.bytes / n;
    target = MEMORY + place.bytes;
    operands = new long[n];
    for (int i = 0; i < n; i++) {
      operands[i] = MEMORY + i * bytes;
    }
    long period = Place.CACHE.bytes / n;
    SplittableRandom random = new SplittableRandom(n);
    double[] terms = new double[n];
    for (long at = 0; at < period; at += element.width()) {
      data.draw(terms, random);
      for (int i = 0; i < n; i++) {
        if (element == Element.DOUBLE) {
          Raw.putLong(operands[i] + at, Double.doubleToLongBits(terms[i]));
        } else {
          Raw.putInt(operands[i] + at, Float.floatToIntBits((float) terms[i]));
        }
      }
    }
    for (long operand : operands) {
      for (long at = period; at < bytes; at += period) {
        Raw.copy(operand, operand + at, period);
      }
    }
  }
}
