package dev.tutti.bench.ft;

/** The complex number that stands for the field after one step. */
record Checksum(double real, double imaginary) {
  /** The relative error that NPB allows. */
  static final double TOLERANCE = 1e-12;

  /** The modulus of the difference, over that of the reference. */
  double errorFrom(Checksum reference) {
    return Math.hypot(real - reference.real, imaginary - reference.imaginary)
        / Math.hypot(reference.real, reference.imaginary);
  }

  /** A NaN matches nothing. */
  boolean matches(Checksum reference) {
    return errorFrom(reference) <= TOLERANCE;
  }

  @Override
  public String toString() {
    return "(" + real + ", " + imaginary + ")";
  }
}
