import mpi.MPI;

/**
 * The classic first MPI program, on the Java API of Open MPI: pi as the integral of 4 / (1 + x^2).
 *
 * <pre>./tutti run -np 4 examples/Pi.java</pre>
 */
public final class Pi {
  private Pi() {}

  public static void main(String[] args) {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    int size = MPI.COMM_WORLD.getSize();

    int[] intervals = {rank == 0 ? 1_000_000 : 0};
    MPI.COMM_WORLD.bcast(intervals, 1, MPI.INT, 0);

    double width = 1.0 / intervals[0];
    double[] part = {0};
    for (int i = rank; i < intervals[0]; i += size) {
      double x = (i + 0.5) * width;
      part[0] += 4 / (1 + x * x) * width;
    }

    double[] pi = new double[1];
    MPI.COMM_WORLD.reduce(part, pi, 1, MPI.DOUBLE, MPI.SUM, 0);
    if (rank == 0) {
      System.out.printf("pi is about %.10f%n", pi[0]);
    }
    MPI.Finalize();
  }
}
