package dev.tutti.arithmetic;

import java.util.EnumSet;
import java.util.Set;

/** The types of element that built-in operations apply to. */
public enum Element {
  BOOLEAN(1),
  BYTE(1),
  UNSIGNED_BYTE(1),
  SHORT(2),
  CHAR(2),
  INT(4),
  LONG(8),
  FLOAT16(2),
  BFLOAT16(2),
  FLOAT(4),
  DOUBLE(8),
  FLOAT_COMPLEX(8),
  DOUBLE_COMPLEX(16),
  /** A value followed by an int index, laid out as a C struct, like the four after it. */
  INT_INT(8),
  SHORT_INT(8),
  LONG_INT(16),
  FLOAT_INT(8),
  DOUBLE_INT(16);

  private final int width;

  Element(int width) {
    this.width = width;
  }

  /** The size in bytes, with any padding. */
  public int width() {
    return width;
  }

  boolean allows(Operator operator) {
    return operators().contains(operator);
  }

  /** The operators that MPI defines for this type, and the bitwise ones for booleans too. */
  Set<Operator> operators() {
    return switch (this) {
      case BOOLEAN -> EnumSet.range(Operator.LAND, Operator.BXOR);
      case BYTE, UNSIGNED_BYTE, SHORT, CHAR, INT, LONG ->
          EnumSet.range(Operator.SUM, Operator.BXOR);
      case FLOAT16, BFLOAT16, FLOAT, DOUBLE -> EnumSet.range(Operator.SUM, Operator.MAX);
      case FLOAT_COMPLEX, DOUBLE_COMPLEX -> EnumSet.of(Operator.SUM, Operator.PROD);
      case INT_INT, SHORT_INT, LONG_INT, FLOAT_INT, DOUBLE_INT ->
          EnumSet.of(Operator.MINLOC, Operator.MAXLOC);
    };
  }

  boolean isSigned() {
    return this != UNSIGNED_BYTE && this != CHAR;
  }

  boolean isComplex() {
    return this == FLOAT_COMPLEX || this == DOUBLE_COMPLEX;
  }

  /** Whether this is a real or a complex floating-point number. */
  boolean isFloating() {
    return this == FLOAT16 || this == BFLOAT16 || this == FLOAT || this == DOUBLE || isComplex();
  }

  /** The format of a floating-point number, or of each of its components. */
  Format format() {
    return switch (this) {
      case FLOAT16 -> Format.FLOAT16;
      case BFLOAT16 -> Format.BFLOAT16;
      case FLOAT, FLOAT_COMPLEX -> Format.FLOAT;
      case DOUBLE, DOUBLE_COMPLEX -> Format.DOUBLE;
      default -> throw new AssertionError(this);
    };
  }
}
