import dev.tutti.Op;
import dev.tutti.Tutti;
import mpi.MPI;

/** A typical job, in both APIs. The tutti script runs it to learn which classes to archive. */
class Training {
  public static void main(String[] arguments) {
    MPI.Init(arguments);
    double[] values = {1};
    MPI.COMM_WORLD.allReduce(values, 1, MPI.DOUBLE, MPI.SUM);
    System.out.printf("rank %d counts %.0f ranks%n", MPI.COMM_WORLD.getRank(), values[0]);
    MPI.Finalize();
    Tutti.run(1, world -> world.allReduce(values, Op.SUM));
  }
}
