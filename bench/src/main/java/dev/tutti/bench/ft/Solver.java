package dev.tutti.bench.ft;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.tutti.Communicator;
import dev.tutti.ExactSum;
import dev.tutti.bench.ft.Sheet.Sign;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * One rank's part of FT: transform a random field, and then at each step damp the spectrum and
 * transform a copy of it back. Every line gets the same arithmetic whoever owns it, and checksums
 * are exact sums, so the number of ranks does not show in their bits.
 */
final class Solver {
  /** NPB's diffusion constant. */
  private static final double ALPHA = 1e-6;

  private static final int CHECKSUM_POINTS = 1024;
  private static final long CACHE_LINE_BYTES = 64;

  private final Communicator world;
  private final Problem problem;
  private final Slabs slabs;
  private final Transpose transpose;

  /** Laid out as the y slab. No other rank reads it. */
  private final MemorySegment spectrum;

  private final Sheet xy;
  private final Sheet xz;

  Solver(Communicator world, Problem problem, Arena arena) {
    this.world = world;
    this.problem = problem;
    this.slabs = new Slabs(problem, world.rank(), world.size());
    this.transpose = new Transpose(world, slabs);
    this.spectrum = arena.allocate(slabs.ySlabBytes(), CACHE_LINE_BYTES);
    this.xy = new Sheet(problem.nx, problem.ny);
    this.xz = new Sheet(problem.nx, problem.nz);
  }

  /** Makes the start field, and its spectrum. Collective. */
  void start() {
    for (int k = slabs.ownK().first(); k < slabs.ownK().end(); k++) {
      xy.fill(new RandomField((long) k * problem.ny * problem.nx));
      xy.transformRows(Sign.PLUS);
      xy.transformColumns(Sign.PLUS);
      xy.store(transpose.zSlab, planeAtK(k));
    }
    transpose.toYSlab();
    for (int j = slabs.ownJ().first(); j < slabs.ownJ().end(); j++) {
      xz.load(transpose.ySlab, planeAtJ(j));
      xz.transformColumns(Sign.PLUS);
      xz.store(spectrum, planeAtJ(j));
    }
  }

  /** Advances the spectrum, and leaves the whole field in the z slabs. Collective. */
  Checksum step() {
    double[] alongX = damping(problem.nx);
    double[] alongY = damping(problem.ny);
    double[] alongZ = damping(problem.nz);
    for (int j = slabs.ownJ().first(); j < slabs.ownJ().end(); j++) {
      xz.load(spectrum, planeAtJ(j));
      xz.scale(alongX, alongZ, alongY[j]);
      xz.store(spectrum, planeAtJ(j));
      xz.transformColumns(Sign.MINUS);
      xz.store(transpose.ySlab, planeAtJ(j));
    }
    transpose.toZSlab();
    for (int k = slabs.ownK().first(); k < slabs.ownK().end(); k++) {
      xy.load(transpose.zSlab, planeAtK(k));
      xy.transformColumns(Sign.MINUS);
      xy.transformRows(Sign.MINUS);
      xy.store(transpose.zSlab, planeAtK(k));
    }
    return checksum();
  }

  long exchangeNanos() {
    return transpose.nanos();
  }

  private Checksum checksum() {
    ExactSum real = new ExactSum();
    ExactSum imaginary = new ExactSum();
    for (int m = 1; m <= CHECKSUM_POINTS; m++) {
      int i = m % problem.nx;
      int j = 3 * m % problem.ny;
      int k = 5 * m % problem.nz;
      if (slabs.ownK().contains(k)) {
        MemorySegment row = transpose.zSlab.asSlice(slabs.inZSlab(j, k), slabs.rowBytes());
        real.add(row.getAtIndex(JAVA_DOUBLE, 2L * i));
        imaginary.add(row.getAtIndex(JAVA_DOUBLE, 2L * i + 1));
      }
    }
    world.allReduce(real);
    world.allReduce(imaginary);
    double points = (double) problem.points();
    return new Checksum(real.doubleValue() / points, imaginary.doubleValue() / points);
  }

  private IntToLongFunction planeAtK(int k) {
    return j -> slabs.inZSlab(j, k);
  }

  private IntToLongFunction planeAtJ(int j) {
    return k -> slabs.inYSlab(j, k);
  }

  /**
   * What one step leaves of each frequency of an axis. A point's factor is the product of its three
   * axes', so none needs storing. StrictMath gives the same bits on every host.
   */
  private static double[] damping(int length) {
    double[] factors = new double[length];
    Arrays.setAll(
        factors,
        index -> {
          double frequency = Math.min(index, length - index);
          return StrictMath.exp(-4 * ALPHA * Math.PI * Math.PI * frequency * frequency);
        });
    return factors;
  }
}
