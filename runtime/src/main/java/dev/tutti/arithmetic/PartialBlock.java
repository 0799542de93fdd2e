package dev.tutti.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.tutti.memory.Raw;

/**
 * The layout of a partial sum, as a view of one of its blocks. Blocks follow each other with no
 * padding. Each holds 512 numbers, and the last holds what is left. A complex element is two.
 *
 * <pre>
 * header      4 bytes          bits 0 to 15: the width of a tail; 16 to 31: how many exceptions
 * heads       one a number     in the element's own format
 * tails       one a number     0 bytes; 2 or 4, an integer of {@link Tails}; or 8, a double
 * exceptions  10 bytes each    2: the index of a number, in rising order; 8: a double
 * </pre>
 *
 * A number is the exact sum of its head, its tail and all its exceptions. If bit 15 of an index is
 * set, that exception counts 2^32 times, for sums beyond the range of a double. A term that adds
 * nothing is -0, the one value that leaves every sum as it is.
 */
final class PartialBlock {
  /** A block's strips of doubles take 4 KiB each, so the usual four stay in a first-level cache. */
  static final int NUMBERS = 512;

  /** A job has fewer ranks than 2 to this power, so a sum scaled down by it is in range. */
  static final int SCALE_BITS = 32;

  static final double SCALE = 1L << SCALE_BITS;
  static final int EXCEPTION_BYTES = Short.BYTES + Double.BYTES;

  private static final int HEADER_BYTES = Integer.BYTES;
  private static final int SCALED = 1 << 15;

  private long heads;
  private long tails;
  private long exceptions;
  private int tailWidth;
  private int exceptionCount;

  /** How many numbers the next block holds, when so many are left. */
  static int count(long left) {
    return (int) Math.min(left, NUMBERS);
  }

  /** The length of a partial sum in which every number has these. */
  static long bytes(Format format, long numbers, int tailWidth, int exceptionsEach) {
    return Math.ceilDiv(numbers, NUMBERS) * HEADER_BYTES
        + numbers * (format.width + tailWidth + (long) exceptionsEach * EXCEPTION_BYTES);
  }

  /**
   * Whether the headers describe exactly these bytes. No other content can lead a reader astray.
   */
  static boolean tile(Format format, long address, long bytes, long numbers) {
    long at = 0;
    for (long left = numbers; left > 0; left -= NUMBERS) {
      if (bytes - at < HEADER_BYTES) {
        return false;
      }
      int header = Raw.getInt(address + at);
      int width = (char) header;
      if (width != 0 && width != Short.BYTES && width != Integer.BYTES && width != Double.BYTES) {
        return false;
      }
      at += bytes(format, count(left), width, 0) + (long) (header >>> Short.SIZE) * EXCEPTION_BYTES;
    }
    return at == bytes;
  }

  /** Views the block at an address. */
  void read(Format format, long address, int count) {
    int header = Raw.getInt(address);
    place(format, address, count, (char) header, header >>> Short.SIZE);
  }

  /** Views a block that is yet to be written, and touches no memory. */
  void place(Format format, long address, int count, int tailWidth, int exceptionCount) {
    this.tailWidth = tailWidth;
    this.exceptionCount = exceptionCount;
    heads = address + HEADER_BYTES;
    tails = heads + (long) count * format.width;
    exceptions = tails + (long) count * tailWidth;
  }

  void writeHeader() {
    Raw.putInt(heads - HEADER_BYTES, tailWidth | (exceptionCount << Short.SIZE));
  }

  long heads() {
    return heads;
  }

  long tails() {
    return tails;
  }

  int tailWidth() {
    return tailWidth;
  }

  int exceptionCount() {
    return exceptionCount;
  }

  /** Where the next block starts. */
  long end() {
    return address(exceptionCount);
  }

  /** Which number an exception belongs to. In a corrupt block, it may be none of them. */
  int index(int exception) {
    return Raw.ALL.get(JAVA_SHORT_UNALIGNED, address(exception)) & (SCALED - 1);
  }

  /** What an exception's term must be multiplied by. */
  double factor(int exception) {
    return (Raw.ALL.get(JAVA_SHORT_UNALIGNED, address(exception)) & SCALED) == 0 ? 1 : SCALE;
  }

  double term(int exception) {
    return Format.DOUBLE.load(address(exception) + Short.BYTES);
  }

  /** The first exception that belongs to a number or to a later one. */
  int firstException(int index) {
    int low = 0;
    int high = exceptionCount;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (index(middle) < index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void writeException(int exception, int index, double term, boolean scaled) {
    Raw.ALL.set(JAVA_SHORT_UNALIGNED, address(exception), (short) (index | (scaled ? SCALED : 0)));
    Format.DOUBLE.store(address(exception) + Short.BYTES, term);
  }

  private long address(int exception) {
    return exceptions + (long) exception * EXCEPTION_BYTES;
  }
}
