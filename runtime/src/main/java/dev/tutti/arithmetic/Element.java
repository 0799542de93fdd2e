package dev.tutti.arithmetic;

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
}
