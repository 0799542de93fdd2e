package dev.tutti.arithmetic;

/**
 * The partial sums of one type of element, laid out as {@link PartialBlock} says.
 *
 * @param components how many numbers of the format an element has
 */
record ExactPartialSums(Format format, int components) implements PartialSums {
  @Override
  public long usualBytes(long elements) {
    return PartialBlock.bytes(format, elements * components, Double.BYTES, 0);
  }

  @Override
  public long maxBytes(long elements) {
    return PartialBlock.bytes(
        format, elements * components, Double.BYTES, PartialWriter.MAX_EXCEPTIONS_EACH);
  }

  @Override
  public long add(long[] operands, int raw, int n, long elements, long target, long capacity) {
    return open(operands, raw, n, elements).encode(elements * components, target, capacity);
  }

  @Override
  public void round(long[] operands, int raw, int n, long elements, long target) {
    open(operands, raw, n, elements).round(elements * components, target);
  }

  @Override
  public boolean isWellFormed(long address, long bytes, long elements) {
    return bytes <= maxBytes(elements)
        && PartialBlock.tile(format, address, bytes, elements * components);
  }

  private PartialAdder open(long[] operands, int raw, int n, long elements) {
    long bytes = elements * components * Double.BYTES;
    Provider provider = bytes <= Provider.SHORT_BYTES ? ScalarProvider.INSTANCE : Provider.BEST;
    return PartialAdder.open(format, provider.strips(n * bytes), operands, raw, n);
  }
}
