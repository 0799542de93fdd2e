package dev.tutti.arithmetic;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Work for the {@link Rehearsal} of a {@link StripKernel}. One kernel serves every type and all
 * data, so the sample is made up to take each of its paths: one that the JIT has not seen would
 * later send the kernel back to the interpreter.
 */
final class StripSample {
  /** Several vectors of any processor, and a few numbers more. */
  private static final int NUMBERS = 67;

  private static final int VECTOR_BYTES = NUMBERS * Double.BYTES;

  /** Added to 1, these need one level, two, and a way round the cascade. */
  private static final double[] TERMS = {1, 0x1p-60, Double.NaN};

  private static final Format[] FORMATS = {Format.DOUBLE, Format.FLOAT};

  /** For each format, a vector of ones and one for each term. Then the results. */
  private final MemorySegment memory;

  private final long[] operands = new long[2];
  private final long rounded;
  private final long partial;
  private final long capacity = PartialBlock.bytes(Format.DOUBLE, NUMBERS, Double.BYTES, 0);

  StripSample() {
    long inputBytes = FORMATS.length * (TERMS.length + 1L) * VECTOR_BYTES;
    memory = Arena.ofAuto().allocate(inputBytes + VECTOR_BYTES + capacity);
    rounded = memory.address() + inputBytes;
    partial = rounded + VECTOR_BYTES;
    for (int f = 0; f < FORMATS.length; f++) {
      for (int v = 0; v <= TERMS.length; v++) {
        for (long i = 0; i < NUMBERS; i++) {
          FORMATS[f].store(vector(f, v) + i * FORMATS[f].width, v == 0 ? 1 : TERMS[v - 1]);
        }
      }
    }
  }

  void run(StripKernel kernel) {
    for (int f = 0; f < FORMATS.length; f++) {
      Format format = FORMATS[f];
      operands[0] = vector(f, 0);
      for (int v = 1; v <= TERMS.length; v++) {
        operands[1] = vector(f, v);
        PartialAdder.open(format, kernel, operands, 2, 2).encode(NUMBERS, partial, capacity);
        operands[1] = partial;
        PartialAdder.open(format, kernel, operands, 1, 2).round(NUMBERS, rounded);
      }
    }
  }

  private long vector(int format, int index) {
    return memory.address() + (format * (TERMS.length + 1L) + index) * VECTOR_BYTES;
  }
}
