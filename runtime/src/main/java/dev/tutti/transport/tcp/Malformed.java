package dev.tutti.transport.tcp;

/** Input that no rank would send. The message completes "the peer sent ...". */
final class Malformed extends RuntimeException {
  private static final long serialVersionUID = 1;

  Malformed(String what) {
    super(what);
  }

  static void unless(boolean sound, String what) {
    if (!sound) {
      throw new Malformed(what);
    }
  }
}
