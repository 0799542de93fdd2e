package dev.tutti.arithmetic;

/** The textbook product of complex numbers, from left to right, with each operation rounded. */
record ComplexProduct(Format format) implements Kernel {
  @Override
  public void reduce(long[] operands, int n, long target, long from, long to) {
    int half = format.width;
    for (long at = from; at < to; at += 2L * half) {
      double real = format.load(operands[0] + at);
      double imaginary = format.load(operands[0] + at + half);
      for (int i = 1; i < n; i++) {
        double c = format.load(operands[i] + at);
        double d = format.load(operands[i] + at + half);
        double nextReal = format.round(format.round(real * c) - format.round(imaginary * d));
        imaginary = format.round(format.round(real * d) + format.round(imaginary * c));
        real = nextReal;
      }
      format.store(target + at, real);
      format.store(target + at + half, imaginary);
    }
  }
}
