package dev.tutti.cli;

import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.Random;

/**
 * Allreduces random doubles, and prints a hash of the result's bits on every rank. Arguments: the
 * count, and over how many decades the values are spread beyond a normal distribution.
 */
final class Sums {
  private Sums() {}

  public static void main(String[] arguments) {
    try (Communicator world = Tutti.join()) {
      Random random = new Random(world.rank());
      double decades = Double.parseDouble(arguments[1]);
      double[] data = new double[Integer.parseInt(arguments[0])];
      Arrays.setAll(data, _ -> random.nextGaussian() * Math.pow(10, decades * random.nextDouble()));
      world.allReduce(data, Op.SUM);
      System.out.println(Arrays.hashCode(data));
    }
  }
}
