import dev.tutti.Communicator;
import dev.tutti.ExactSum;
import dev.tutti.Nonblocking;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Slice;
import dev.tutti.Tutti;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A solver whose answer does not depend on how many ranks it runs on.
 *
 * <pre>./tutti run -np 8 examples/ConjugateGradient.java</pre>
 *
 * <p>It finds the steady temperature of an evenly heated square plate with cold edges. The plate's
 * conductivity jumps from cell to cell, so the system is ill-conditioned. Each rank owns a strip of
 * rows, and borrows a row from each neighbour.
 *
 * <p>Only the dot products depend on where the strips are cut. With plain sums their last bits
 * change, and conjugate gradients magnify that. With {@link ExactSum} nothing changes.
 */
public final class ConjugateGradient {
  /** Cells along an edge. A larger plate takes longer, and its plain sums differ by more. */
  private static final int SIDE = 16;

  /** Conductivities range from 1 to 2 to this power. */
  private static final int CONTRAST_BITS = 12;

  /** The solver stops when the residual has shrunk by this factor. */
  private static final double TOLERANCE = 1e-8;

  private static final int[] RANK_COUNTS = {1, 2, 3, 5};
  private static final int HALO_TAG = 0;

  /** A dot product of vectors that are spread over the ranks. */
  private interface Dot {
    double of(double[] a, double[] b);
  }

  private record Solution(int iterations, double peak, int hash) {
    @Override
    public String toString() {
      return "%10d  %.15f  %08x".formatted(iterations, peak, hash);
    }
  }

  private final Communicator team;

  // A vector holds the row above the strip, the strip from index SIDE to end, and the row below.
  private final int end;
  private final double[] conductivity;

  private ConjugateGradient(Communicator team) {
    this.team = team;
    this.end = SIDE + (int) cellsOf(team.rank());
    this.conductivity = vector();
    int first = (firstRow(team.rank()) - 1) * SIDE;
    Arrays.setAll(
        conductivity, i -> 1 << new SplittableRandom(first + i).nextInt(CONTRAST_BITS + 1));
  }

  /** Solves on 1, 2, 3 and 5 of the job's ranks, and then on all that can have a row. */
  public static void main(String[] args) {
    try (Communicator world = Tutti.join()) {
      if (world.rank() == 0) {
        String columns = "%10s  %-17s  %-8s".formatted("iterations", "peak temperature", "hash");
        System.out.printf("%5s   %-39s   %s%n", "", "with ExactSum", "with plain sums");
        System.out.printf("%5s   %s   %s%n", "ranks", columns, columns.stripTrailing());
      }
      int most = Math.min(world.size(), SIDE);
      for (int ranks : RANK_COUNTS) {
        if (ranks < most) {
          compare(world, ranks);
        }
      }
      compare(world, most);
    }
  }

  private static void compare(Communicator world, int ranks) {
    try (Communicator team = world.split(world.rank() < ranks ? 0 : 1, 0)) {
      if (world.rank() < ranks) {
        ConjugateGradient plate = new ConjugateGradient(team);
        Solution exact = plate.solve(plate::exactDot);
        Solution plain = plate.solve(plate::plainDot);
        if (world.rank() == 0) {
          System.out.printf("%5d   %s   %s%n", ranks, exact, plain);
        }
      }
    }
  }

  /** Nothing is rounded until all ranks' products have been added. */
  private double exactDot(double[] a, double[] b) {
    ExactSum sum = new ExactSum();
    sum.dot(a, b, SIDE, end);
    team.allReduce(sum);
    return sum.doubleValue();
  }

  /** The usual way: each rank rounds at every step of its own part. */
  private double plainDot(double[] a, double[] b) {
    double[] sum = {0};
    for (int i = SIDE; i < end; i++) {
      sum[0] += a[i] * b[i];
    }
    team.allReduce(sum, Op.SUM);
    return sum[0];
  }

  /** Conjugate gradients (Hestenes and Stiefel, 1952), from a cold plate. */
  private Solution solve(Dot dot) {
    double[] x = vector();
    double[] residual = vector();
    Arrays.fill(residual, SIDE, end, 1);
    double[] direction = residual.clone();
    double[] product = vector();
    double norm = dot.of(residual, residual);
    double goal = norm * TOLERANCE * TOLERANCE;
    int iterations = 0;
    for (; norm > goal; iterations++) {
      multiply(direction, product);
      double step = norm / dot.of(direction, product);
      for (int i = SIDE; i < end; i++) {
        x[i] += step * direction[i];
        residual[i] -= step * product[i];
      }
      double previous = norm;
      norm = dot.of(residual, residual);
      for (int i = SIDE; i < end; i++) {
        direction[i] = residual[i] + norm / previous * direction[i];
      }
    }
    double[] plate = wholePlate(x);
    double peak = Arrays.stream(plate).max().orElseThrow();
    return new Solution(iterations, peak, Arrays.hashCode(plate));
  }

  /** The sparse matrix times a vector: the heat that leaves each cell at temperatures t. */
  private void multiply(double[] t, double[] heat) {
    borrowRows(t);
    for (int i = SIDE; i < end; i++) {
      double west = i % SIDE == 0 ? conductivity[i] * t[i] : flow(t, i, i - 1);
      double east = i % SIDE == SIDE - 1 ? conductivity[i] * t[i] : flow(t, i, i + 1);
      heat[i] = west + east + flow(t, i, i - SIDE) + flow(t, i, i + SIDE);
    }
  }

  /** The worse conductor of two cells limits the flow between them. */
  private double flow(double[] t, int from, int to) {
    return Math.min(conductivity[from], conductivity[to]) * (t[from] - t[to]);
  }

  /** The halo exchange. Beyond the plate's edges the rows stay at 0. */
  private void borrowRows(double[] t) {
    Nonblocking start = team.nonblocking();
    List<Request> requests = new ArrayList<>();
    int above = team.rank() - 1;
    int below = team.rank() + 1;
    if (above >= 0) {
      requests.add(start.receive(row(t, 0), above, HALO_TAG));
      requests.add(start.send(row(t, SIDE), above, HALO_TAG));
    }
    if (below < team.size()) {
      requests.add(start.receive(row(t, end), below, HALO_TAG));
      requests.add(start.send(row(t, end - SIDE), below, HALO_TAG));
    }
    Request.awaitAll(requests);
  }

  private double[] wholePlate(double[] x) {
    long[] counts = new long[team.size()];
    Arrays.setAll(counts, this::cellsOf);
    double[] whole = new double[SIDE * SIDE];
    team.allGather(Slice.of(x, SIDE, end - SIDE), whole, counts, null);
    return whole;
  }

  private double[] vector() {
    return new double[end + SIDE];
  }

  private static Slice row(double[] vector, int start) {
    return Slice.of(vector, start, SIDE);
  }

  private int firstRow(int rank) {
    return rank * SIDE / team.size();
  }

  private long cellsOf(int rank) {
    return (long) (firstRow(rank + 1) - firstRow(rank)) * SIDE;
  }
}
