package dev.tutti.cli;

import dev.tutti.cli.launch.ClassPath;
import dev.tutti.startup.Startup;
import dev.tutti.team.Job;
import dev.tutti.team.Messages;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Two ranks that connect, check a message, and print their route. With an argument, rank 0 first
 * says that it has joined, and both wait until it has read a byte of input.
 */
final class Caller {
  private static final int ELEMENTS = 100_000;

  private Caller() {}

  public static void main(String[] arguments) throws IOException {
    try (Job job = Startup.join()) {
      int rank = job.world().rank();
      int peer = 1 - rank;
      int[] sent = new int[ELEMENTS];
      int[] received = new int[ELEMENTS];
      Arrays.setAll(sent, i -> i + rank);
      if (arguments.length > 0 && rank == 0) {
        System.out.println("joined");
        int _ = System.in.read();
      }
      Messages messages = job.world().messages();
      // Rank 1 only listens at first, so that rank 0 decides when they connect.
      if (arguments.length > 0 && rank == 1) {
        var _ = messages.probe(Messages.ANY_SOURCE, 0, true);
      }
      var _ =
          messages.exchange(
              sent, ELEMENTS, Integer.BYTES, peer, 0, received, ELEMENTS, Integer.BYTES, peer, 0);
      Arrays.setAll(sent, i -> i + peer);
      System.out.println(Arrays.equals(sent, received) ? job.route(peer) : "wrong data");
    }
  }

  /** The arguments of {@code tutti} that run it, after some options with blanks between them. */
  static String[] with(String options, String... arguments) {
    String classes = ClassPath.locationOf(Caller.class).toString();
    String[] program = {"-cp", classes, Caller.class.getName()};
    return Stream.of(("run " + options).strip().split(" +", -1), program, arguments)
        .flatMap(Arrays::stream)
        .toArray(String[]::new);
  }
}
