package dev.tutti;

import dev.tutti.arithmetic.Element;

/** The type of a buffer's elements. */
public enum Type {
  /** One byte, 0 or 1. */
  BOOLEAN(Element.BOOLEAN),
  /** Signed, as in Java. */
  BYTE(Element.BYTE),
  SHORT(Element.SHORT),
  /** Unsigned, 16 bits. */
  CHAR(Element.CHAR),
  INT(Element.INT),
  LONG(Element.LONG),
  /** IEEE 754 binary16, as {@link Float#floatToFloat16} gives it. */
  FLOAT16(Element.FLOAT16),
  /** The upper 16 bits of a float. */
  BFLOAT16(Element.BFLOAT16),
  FLOAT(Element.FLOAT),
  DOUBLE(Element.DOUBLE);

  private final Element element;

  Type(Element element) {
    this.element = element;
  }

  /** The size of an element in bytes. */
  public int bytes() {
    return element.width();
  }

  Element element() {
    return element;
  }
}
