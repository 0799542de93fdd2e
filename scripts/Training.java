import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Tutti;

/** A typical job. The tutti script runs it once a build, to learn which classes to archive. */
class Training {
  public static void main(String[] arguments) {
    try (Communicator world = Tutti.join()) {
      double[] values = {world.rank()};
      world.allReduce(values, Op.SUM);
      System.out.printf("rank %d of %d has %.1f%n", world.rank(), world.size(), values[0]);
    }
  }
}
