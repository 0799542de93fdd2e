package dev.tutti.bench;

import dev.tutti.Type;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * One run of {@code tutti bench}, with every default filled in.
 *
 * @param sizesGiven whether the user chose the sizes; default ones give way where memory is short
 * @param iterations the timed calls of a size, or of a batch, if a flag gave them
 * @param warmups the untimed calls that follow the warm-up by time, if a flag gave them
 * @param window the messages that {@code bandwidth} has in flight
 * @param showsRanks whether OSU's layout has the columns for the fastest and the slowest rank
 * @param showsCheck whether OSU's layout has its Validation column
 */
record Experiment(
    Benchmark benchmark,
    int ranks,
    Format format,
    Type type,
    BufferKind buffers,
    SizeSeries sizes,
    boolean sizesGiven,
    OptionalInt iterations,
    OptionalInt warmups,
    int window,
    boolean showsRanks,
    boolean showsCheck) {

  /** nccl-tests cuts a rank's share down to a multiple of this many bytes. */
  private static final int NCCL_SHARE_BYTES = 16;

  private static final String ABSENT = "default";

  /** A load for each size. Only nccl-tests gives a row to a size too small for an element. */
  List<Load> loads() {
    return sizes.list().stream()
        .filter(size -> size == 0 || size >= type.bytes() || format == Format.NCCL)
        .map(this::load)
        .toList();
  }

  /** What a size means: a vector or one block, except where a suite has it otherwise. */
  Load load(long size) {
    int width = type.bytes();
    long count = size / width;
    if (benchmark.hasBlocks() && format == Format.NCCL) {
      long share = (count / ranks) & -(NCCL_SHARE_BYTES / width);
      return new Load(share * ranks * width, share, 0, false);
    }
    if (benchmark.hasBlocks() && benchmark.reduces() && format == Format.OSU) {
      return new Load(count * width, count / ranks, benchmark.isVForm() ? count % ranks : 0, false);
    }
    return new Load(count * width, count, 0, benchmark.isVForm() && format != Format.OSU);
  }

  /** The bytes that a rate counts for one call: the whole array, or a window of messages. */
  long bytesPerCall(Load load) {
    int times = benchmark.hasBlocks() ? ranks : messagesPerCall();
    return (load.count() * times + load.spare()) * type.bytes();
  }

  /** How many messages share the time of one call. */
  int messagesPerCall() {
    return benchmark == Benchmark.BANDWIDTH ? window : 1;
  }

  Experiment withSizes(SizeSeries others) {
    return new Experiment(
        benchmark,
        ranks,
        format,
        type,
        buffers,
        others,
        sizesGiven,
        iterations,
        warmups,
        window,
        showsRanks,
        showsCheck);
  }

  /** What was run, for a heading. */
  String describe(boolean exactSums, Census census) {
    String sums = benchmark.reduces() ? exactSums ? ", exact sums" : ", fast sums" : "";
    String data =
        benchmark == Benchmark.BARRIER ? "" : ", " + Names.of(type) + ", " + buffers.description;
    return census.describe() + data + sums;
  }

  /** The arguments that carry this to a rank. */
  List<String> encode() {
    return Stream.of(
            benchmark,
            ranks,
            format,
            type,
            buffers,
            sizes.encode(),
            sizesGiven,
            encode(iterations),
            encode(warmups),
            window,
            showsRanks,
            showsCheck)
        .map(String::valueOf)
        .toList();
  }

  private static String encode(OptionalInt count) {
    return count.isPresent() ? String.valueOf(count.getAsInt()) : ABSENT;
  }

  static Experiment decode(List<String> arguments) {
    Iterator<String> words = arguments.iterator();
    return new Experiment(
        Benchmark.valueOf(words.next()),
        Integer.parseInt(words.next()),
        Format.valueOf(words.next()),
        Type.valueOf(words.next()),
        BufferKind.valueOf(words.next()),
        SizeSeries.decode(words.next()),
        Boolean.parseBoolean(words.next()),
        decodeCount(words.next()),
        decodeCount(words.next()),
        Integer.parseInt(words.next()),
        Boolean.parseBoolean(words.next()),
        Boolean.parseBoolean(words.next()));
  }

  private static OptionalInt decodeCount(String word) {
    return word.equals(ABSENT) ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(word));
  }
}
