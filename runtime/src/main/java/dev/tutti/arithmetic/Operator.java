package dev.tutti.arithmetic;

/** The built-in operations. */
public enum Operator {
  SUM,
  PROD,
  MIN,
  MAX,
  LAND,
  LOR,
  LXOR,
  BAND,
  BOR,
  BXOR,
  MINLOC,
  MAXLOC
}
