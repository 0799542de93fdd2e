package dev.tutti.bench;

/**
 * A one-letter flag of OSU or of nccl-tests, as it was typed.
 *
 * @param value empty if it has none
 */
public record SuiteFlag(char letter, String value) {
  boolean hasValue() {
    return !value.isEmpty();
  }

  @Override
  public String toString() {
    return ("-" + letter + " " + value).strip();
  }
}
