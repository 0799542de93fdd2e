import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Tutti;

/**
 * Every rank gives one number and gets the sum of all.
 *
 * <pre>./tutti run -np 3 examples/Hello.java</pre>
 *
 * <p>Added in rank order, 1e16 + 1 - 1e16 is 0. Tutti's sum is the true one.
 */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) {
    try (Communicator world = Tutti.join()) {
      int rank = world.rank();
      double own = rank == 0 ? 1e16 : rank == world.size() - 1 ? -1e16 : 1;
      double[] sum = {own};
      world.allReduce(sum, Op.SUM);
      System.out.println(
          "rank " + rank + " of " + world.size() + " gave " + own + ", and the sum is " + sum[0]);
    }
  }
}
