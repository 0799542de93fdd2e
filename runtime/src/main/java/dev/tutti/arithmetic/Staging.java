package dev.tutti.arithmetic;

import static dev.tutti.arithmetic.PartialBlock.NUMBERS;
import static dev.tutti.memory.Raw.ALL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Moves strips between memory and arrays. It copies in bulk and converts between arrays, since a
 * loop that reaches into a segment is very slow until the JIT's last tier has compiled it.
 */
final class Staging {
  private final float[] floats = new float[NUMBERS];
  private final short[] shorts = new short[NUMBERS];

  void load(Format format, long address, double[] strip, int count) {
    if (format == Format.DOUBLE) {
      MemorySegment.copy(ALL, JAVA_DOUBLE_UNALIGNED, address, strip, 0, count);
    } else if (format == Format.FLOAT) {
      MemorySegment.copy(ALL, JAVA_FLOAT_UNALIGNED, address, floats, 0, count);
      widenFloats(strip, count);
    } else {
      MemorySegment.copy(ALL, JAVA_SHORT_UNALIGNED, address, shorts, 0, count);
      widenShorts(format, strip, count);
    }
  }

  /** Rounds to the nearest values of a format, and stores them. Any NaN must be canonical. */
  void store(Format format, double[] strip, long address, int count) {
    if (format == Format.DOUBLE) {
      MemorySegment.copy(strip, 0, ALL, JAVA_DOUBLE_UNALIGNED, address, count);
    } else if (format == Format.FLOAT) {
      narrowToFloats(strip, count);
      MemorySegment.copy(floats, 0, ALL, JAVA_FLOAT_UNALIGNED, address, count);
    } else {
      narrowToShorts(format, strip, count);
      MemorySegment.copy(shorts, 0, ALL, JAVA_SHORT_UNALIGNED, address, count);
    }
  }

  /** Rounds to the nearest values of a format other than DOUBLE. */
  void round(Format format, double[] strip, double[] rounded, int count) {
    if (format == Format.FLOAT) {
      narrowToFloats(strip, count);
      widenFloats(rounded, count);
    } else {
      narrowToShorts(format, strip, count);
      widenShorts(format, rounded, count);
    }
  }

  /** Loads tails of 2 or 4 bytes. */
  void loadCodes(StripKernel kernel, int width, long address, int[] codes, int count) {
    if (width == Integer.BYTES) {
      MemorySegment.copy(ALL, JAVA_INT_UNALIGNED, address, codes, 0, count);
      return;
    }
    MemorySegment.copy(ALL, JAVA_SHORT_UNALIGNED, address, shorts, 0, count);
    kernel.lengthen(shorts, codes, 0, count);
  }

  /** Stores tails of 2 or 4 bytes. */
  void storeCodes(StripKernel kernel, int width, int[] codes, long address, int count) {
    if (width == Integer.BYTES) {
      MemorySegment.copy(codes, 0, ALL, JAVA_INT_UNALIGNED, address, count);
      return;
    }
    kernel.shorten(codes, shorts, 0, count);
    MemorySegment.copy(shorts, 0, ALL, JAVA_SHORT_UNALIGNED, address, count);
  }

  private void widenFloats(double[] strip, int count) {
    for (int i = 0; i < count; i++) {
      strip[i] = floats[i];
    }
  }

  private void widenShorts(Format format, double[] strip, int count) {
    for (int i = 0; i < count; i++) {
      strip[i] = format.decode(shorts[i]);
    }
  }

  private void narrowToFloats(double[] strip, int count) {
    for (int i = 0; i < count; i++) {
      floats[i] = (float) strip[i];
    }
  }

  private void narrowToShorts(Format format, double[] strip, int count) {
    for (int i = 0; i < count; i++) {
      shorts[i] = (short) format.encode(strip[i]);
    }
  }
}
