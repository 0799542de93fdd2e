package dev.tutti.arithmetic;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Work for the {@link Rehearsal} of a {@link StripKernel}. One kernel serves every type and all
 * data, so the sample is made up to take each of its paths: one that the JIT has not seen would
 * later send the kernel back to the interpreter.
 */
final class StripSample {
  /** Several vectors of any processor, and a few numbers more. */
  private static final int NUMBERS = 67;

  /** Only whole vectors, and less than one. */
  private static final int[] OTHER_LENGTHS = {64, 1};

  private static final int OPERANDS = 5;
  private static final int VECTOR_BYTES = NUMBERS * Double.BYTES;

  /** Added to ones, these need one level, two, and a way round the cascade. */
  private static final double[] TERMS = {1, 0x1p-60, Double.NaN};

  /** The vector that holds the second of those terms. */
  private static final int TWO_LEVELS = 2;

  private static final Format[] FORMATS = {Format.DOUBLE, Format.FLOAT};

  /** For each format, a vector of ones and one for each term. Then the results. */
  private final MemorySegment memory;

  private final long[] operands = new long[OPERANDS];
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
      for (int v = 1; v <= TERMS.length; v++) {
        addAndRound(kernel, f, v, NUMBERS);
      }
      for (int numbers : OTHER_LENGTHS) {
        addAndRound(kernel, f, TWO_LEVELS, numbers);
      }
    }
  }

  private void addAndRound(StripKernel kernel, int format, int term, int numbers) {
    Arrays.fill(operands, vector(format, 0));
    operands[1] = vector(format, term);
    PartialAdder.open(FORMATS[format], kernel, operands, OPERANDS, OPERANDS)
        .encode(numbers, partial, capacity);
    operands[1] = partial;
    PartialAdder.open(FORMATS[format], kernel, operands, 1, 2).round(numbers, rounded);
  }

  private long vector(int format, int index) {
    return memory.address() + (format * (TERMS.length + 1L) + index) * VECTOR_BYTES;
  }
}
