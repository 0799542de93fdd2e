package dev.tutti.bench;

import dev.tutti.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** What the suites call the element types. */
final class SuiteTypes {
  /** Booleans have no sum, and move as bytes do. */
  static final List<Type> OFFERED =
      Arrays.stream(Type.values()).filter(type -> type != Type.BOOLEAN).toList();

  private SuiteTypes() {}

  static String osuName(Type type) {
    return switch (type) {
      case BYTE -> "MPI_CHAR";
      case CHAR -> "MPI_UNSIGNED_SHORT";
      case FLOAT16, BFLOAT16 -> "MPIX_" + type;
      default -> "MPI_" + type;
    };
  }

  static String ncclName(Type type) {
    return switch (type) {
      case BYTE, SHORT, INT, LONG -> "int" + Byte.SIZE * type.bytes();
      case CHAR -> "uint16";
      case FLOAT16 -> "half";
      default -> Names.of(type);
    };
  }

  /** The type that a suite's flag names. */
  static Type named(String flag, String name, Function<Type, String> suiteName) {
    return Names.choose(flag + " type", name, OFFERED, suiteName);
  }
}
