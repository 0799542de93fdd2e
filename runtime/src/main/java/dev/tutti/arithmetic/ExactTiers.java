package dev.tutti.arithmetic;

/**
 * The true sum rounded once, a vector at a time. Ordinary data needs only {@link FirstTier}. Where
 * that stops, {@link Distillation} takes over for a stretch, and what even that cannot settle, such
 * as an infinity, goes to the scalar kernel. No tier writes a result that it is unsure of, so the
 * next one finds the operands intact even if the target is one of them.
 */
record ExactTiers(ExactKernel scalar) implements Kernel {
  /** Wide data comes in runs, so each failure of the first tier doubles the stretch, up to this. */
  private static final int MAX_STRETCH_BLOCKS = 64;

  @Override
  public void reduce(long[] operands, int n, long target, long from, long to) {
    Format format = scalar.format();
    long block = (long) Distillation.BLOCK * format.width;
    long stretch = block;
    long at = from;
    while (true) {
      long stop = FirstTier.reduce(format, operands, n, target, at, to);
      if (to - stop < block) {
        scalar.reduce(operands, n, target, stop, to);
        return;
      }
      stretch = stop - at < block ? Math.min(2 * stretch, MAX_STRETCH_BLOCKS * block) : block;
      long end = Math.min(stop + stretch, to);
      Distillation distillation = Distillation.ofThisThread();
      for (at = stop; at + block <= end; at += block) {
        if (!distillation.reduce(format, operands, n, target, at)) {
          scalar.reduce(operands, n, target, at, at + block);
        }
      }
    }
  }
}
