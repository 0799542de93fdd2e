package dev.tutti.bench;

import dev.tutti.Type;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the one-letter flags of OSU and of nccl-tests, where one letter can have two meanings. */
final class SuiteFlags {
  /** OSU's default. */
  private static final int WINDOW = 64;

  /** Each message in flight takes memory, and rates level off long before this. */
  private static final int LARGEST_WINDOW = 65_536;

  private static final long NCCL_BYTES = 32 << 20;
  private static final long NCCL_STEP_BYTES = 1 << 20;
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Set<Character> ONLY_NCCL = Set.of('b', 'e', 'w', 'g');

  private enum Meaning {
    OSU_SIZES,
    FIRST_SIZE,
    LAST_SIZE,
    FACTOR,
    STEP,
    ITERATIONS,
    WARM_UPS,
    WINDOW,
    SHOW_RANKS,
    SHOW_CHECK,
    CHECKS,
    GPUS,
    OSU_TYPE,
    NCCL_TYPE
  }

  private final Map<Meaning, SuiteFlag> given = new EnumMap<>(Meaning.class);

  SuiteFlags(List<SuiteFlag> flags, Format format) {
    boolean nccl = speaksNccl(flags, format);
    for (SuiteFlag flag : flags) {
      Meaning meaning = meaning(flag, nccl);
      SuiteFlag earlier = given.put(meaning, flag);
      if (earlier != null) {
        throw new IllegalArgumentException(earlier + " and " + flag + " set the same thing");
      }
    }
    if (number(Meaning.GPUS, 0, Integer.MAX_VALUE).orElse(1) != 1) {
      throw new IllegalArgumentException(
          "-g must be 1, as a process is one rank; use -np for more");
    }
    // Results are always checked, so the value only has to be a count.
    var _ = number(Meaning.CHECKS, 0, Integer.MAX_VALUE);
  }

  /** Whether {@code -n} and {@code -i} mean what they do to nccl-tests. */
  static boolean speaksNccl(List<SuiteFlag> flags, Format format) {
    return switch (format) {
      case NCCL -> true;
      case OSU -> false;
      case TABLE, JSON ->
          flags.stream()
              .anyMatch(
                  flag ->
                      ONLY_NCCL.contains(flag.letter())
                          || (flag.letter() == 'f' && flag.hasValue()));
    };
  }

  /** The sizes, if any flag speaks of them. What they leave open comes from the defaults. */
  Optional<SizeSeries> sizes(SizeSeries.Range defaults, Optional<String> sizeOption) {
    boolean stepped = has(Meaning.FACTOR) || has(Meaning.STEP);
    boolean nccl = stepped || has(Meaning.FIRST_SIZE) || has(Meaning.LAST_SIZE);
    if ((sizeOption.isPresent() ? 1 : 0) + (has(Meaning.OSU_SIZES) ? 1 : 0) + (nccl ? 1 : 0) > 1) {
      throw new IllegalArgumentException(
          "give the sizes in one way: with --size, with OSU's -m, or with nccl-tests' -b, -e, -f and -i");
    }
    if (nccl) {
      return Optional.of(ncclSizes());
    }
    return flag(Meaning.OSU_SIZES)
        .map(flag -> osuSizes(flag.value(), defaults))
        .or(() -> sizeOption.map(SizeSeries::parse));
  }

  /** With no flags, this is nccl-tests' default: one size. */
  SizeSeries.Range ncclSizes() {
    long factor = number(Meaning.FACTOR, 1, Integer.MAX_VALUE).orElse(1);
    long step = bytes(Meaning.STEP).orElse(NCCL_STEP_BYTES);
    if (factor == 1 && step == 0) {
      throw new IllegalArgumentException("-i is the step between sizes, and must be at least 1");
    }
    return new SizeSeries.Range(
        bytes(Meaning.FIRST_SIZE).orElse(NCCL_BYTES),
        bytes(Meaning.LAST_SIZE).orElse(NCCL_BYTES),
        factor,
        factor == 1 ? step : 0);
  }

  Optional<Type> type(Optional<String> typeOption) {
    List<Type> types =
        Stream.of(
                typeOption.map(name -> Names.choose("--type", name, SuiteTypes.OFFERED)),
                flag(Meaning.OSU_TYPE)
                    .map(flag -> SuiteTypes.named("-T", flag.value(), SuiteTypes::osuName)),
                flag(Meaning.NCCL_TYPE)
                    .map(flag -> SuiteTypes.named("-d", flag.value(), SuiteTypes::ncclName)))
            .flatMap(Optional::stream)
            .toList();
    if (types.size() > 1) {
      throw new IllegalArgumentException("give the type in one way: with --type, -T or -d");
    }
    return types.stream().findFirst();
  }

  OptionalInt iterations() {
    return number(Meaning.ITERATIONS, 1, Integer.MAX_VALUE);
  }

  OptionalInt warmups() {
    return number(Meaning.WARM_UPS, 0, Integer.MAX_VALUE);
  }

  int window(Benchmark benchmark) {
    if (has(Meaning.WINDOW) && benchmark != Benchmark.BANDWIDTH) {
      throw new IllegalArgumentException("-W is the window of the bandwidth benchmark only");
    }
    return number(Meaning.WINDOW, 1, LARGEST_WINDOW).orElse(WINDOW);
  }

  boolean showsRanks(Benchmark benchmark, Format format) {
    if (has(Meaning.SHOW_RANKS) && (format != Format.OSU || benchmark.isPair())) {
      throw new IllegalArgumentException(
          "-f adds OSU's columns for the fastest and slowest rank, so it needs a collective and --format osu");
    }
    return has(Meaning.SHOW_RANKS);
  }

  boolean showsCheck() {
    return has(Meaning.SHOW_CHECK);
  }

  private static Meaning meaning(SuiteFlag flag, boolean nccl) {
    return switch (flag.letter()) {
      case 'm' -> {
        if (nccl && !flag.value().contains(":")) {
          throw new IllegalArgumentException(
              "nccl-tests' -m, which groups calls, is not offered; for sizes use -b and -e");
        }
        yield Meaning.OSU_SIZES;
      }
      case 'b' -> Meaning.FIRST_SIZE;
      case 'e' -> Meaning.LAST_SIZE;
      case 'f' -> flag.hasValue() ? Meaning.FACTOR : Meaning.SHOW_RANKS;
      case 'i' -> nccl ? Meaning.STEP : Meaning.ITERATIONS;
      case 'n' -> Meaning.ITERATIONS;
      case 'x', 'w' -> Meaning.WARM_UPS;
      case 'W' -> Meaning.WINDOW;
      case 'c' -> flag.hasValue() ? Meaning.CHECKS : Meaning.SHOW_CHECK;
      case 'g' -> Meaning.GPUS;
      case 'T' -> Meaning.OSU_TYPE;
      case 'd' -> Meaning.NCCL_TYPE;
      default -> throw new IllegalArgumentException(flag + " is no flag of OSU or nccl-tests");
    };
  }

  /** {@code [min:]max}, where either end may be left out. */
  private static SizeSeries osuSizes(String text, SizeSeries.Range defaults) {
    int colon = text.indexOf(':');
    String first = text.substring(0, Math.max(0, colon));
    String last = text.substring(colon + 1);
    return SizeSeries.Range.doubling(
        first.isEmpty() ? defaults.first() : SizeSeries.bytes("-m", first),
        last.isEmpty() ? defaults.last() : SizeSeries.bytes("-m", last));
  }

  private boolean has(Meaning meaning) {
    return given.containsKey(meaning);
  }

  private Optional<SuiteFlag> flag(Meaning meaning) {
    return Optional.ofNullable(given.get(meaning));
  }

  private Optional<Long> bytes(Meaning meaning) {
    return flag(meaning).map(flag -> SizeSeries.bytes("-" + flag.letter(), flag.value()));
  }

  private OptionalInt number(Meaning meaning, int least, int most) {
    SuiteFlag flag = given.get(meaning);
    if (flag == null) {
      return OptionalInt.empty();
    }
    double number = DIGITS.matcher(flag.value()).matches() ? Double.parseDouble(flag.value()) : -1;
    if (number < least || number > most) {
      throw new IllegalArgumentException(
          "%s: the value must be a whole number from %d to %d".formatted(flag, least, most));
    }
    return OptionalInt.of((int) number);
  }
}
