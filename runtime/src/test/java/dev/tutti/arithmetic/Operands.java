package dev.tutti.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Plain vectors and partial sums of one type and length, at odd addresses, and calls on them. */
final class Operands implements AutoCloseable {
  private final Arena arena = Arena.ofConfined();
  private final Oracle format;
  private final int numbers;
  private int skew;

  final PartialSums sums;
  final long elements;

  Operands(Oracle format, int numbers) {
    this(format, format.element(), numbers);
  }

  Operands(Oracle format, Element element, int numbers) {
    Rehearsal.skipAll();
    this.format = format;
    this.numbers = numbers;
    sums = requireNonNull(Reductions.of(element, Operator.SUM, true).partialSums());
    elements = (long) numbers * format.element().width() / element.width();
  }

  static long[] addresses(List<MemorySegment> raw, List<MemorySegment> partials) {
    return Stream.concat(raw.stream(), partials.stream())
        .mapToLong(MemorySegment::address)
        .toArray();
  }

  MemorySegment allocate(long bytes) {
    skew = (skew + 7) % 64;
    return arena.allocate(bytes + skew, 64).asSlice(skew);
  }

  /** One plain vector for each term, given the terms of each number. */
  List<MemorySegment> vectors(double[][] terms) {
    MemorySegment[] vectors = new MemorySegment[terms[0].length];
    Arrays.setAll(
        vectors, i -> vector(Arrays.stream(terms).mapToLong(t -> format.encode(t[i])).toArray()));
    return List.of(vectors);
  }

  MemorySegment vector(long[] bits) {
    int width = format.element().width();
    byte[] bytes = new byte[numbers * width];
    for (int at = 0; at < bytes.length; at++) {
      bytes[at] = (byte) (bits[at / width] >>> (8 * (at % width)));
    }
    return allocate(bytes.length).copyFrom(MemorySegment.ofArray(bytes));
  }

  /** A partial sum, made as a caller would: in the usual room, and again if that is too little. */
  MemorySegment add(List<MemorySegment> raw, List<MemorySegment> partials) {
    long[] at = addresses(raw, partials);
    MemorySegment room = allocate(sums.usualBytes(elements));
    long length = sums.add(at, raw.size(), at.length, elements, room.address(), room.byteSize());
    if (length > room.byteSize()) {
      room = allocate(length);
      assertThat(sums.add(at, raw.size(), at.length, elements, room.address(), length))
          .isEqualTo(length);
    }
    assertThat(sums.isWellFormed(room.address(), length, elements)).isTrue();
    return room.asSlice(0, length);
  }

  /** The bits of the rounded sum, which overwrites the last plain vector if there is one. */
  long[] round(List<MemorySegment> raw, List<MemorySegment> partials) {
    int width = format.element().width();
    long[] at = addresses(raw, partials);
    MemorySegment target = allocate((long) numbers * width);
    if (!raw.isEmpty()) {
      at[raw.size() - 1] = target.copyFrom(raw.getLast()).address();
    }
    sums.round(at, raw.size(), at.length, elements, target.address());
    byte[] bytes = target.toArray(JAVA_BYTE);
    long[] bits = new long[numbers];
    for (int i = 0; i < bytes.length; i++) {
      bits[i / width] |= (bytes[i] & 0xFFL) << (8 * (i % width));
    }
    return bits;
  }

  @Override
  public void close() {
    arena.close();
  }
}
