package dev.tutti.cli;

import dev.tutti.Request;
import dev.tutti.Tutti;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Prints the shared memory in use after jobs whose senders left early, and under many sends. */
final class LateReceivers {
  private LateReceivers() {}

  public static void main(String[] arguments) throws IOException {
    for (int job = 0; job < 60; job++) {
      Tutti.run(
          2,
          world -> {
            for (int i = 0; i < 2; i++) {
              if (world.rank() == 0) {
                world.send(new byte[100_000], 1, 0);
              } else {
                Thread.sleep(5);
                world.receive(new byte[100_000], 0, 0);
              }
            }
          });
    }
    System.out.println(Footprint.sharedBytes());
    Tutti.run(
        1,
        world -> {
          byte[] data = new byte[200_000];
          List<Request> sends =
              Stream.generate(() -> world.nonblocking().send(data, 0, 0)).limit(1000).toList();
          Request.awaitAny(sends);
          for (Request send : sends) {
            send.test();
          }
          System.out.println(Footprint.sharedBytes());
          sends.forEach(_ -> world.receive(new byte[data.length], 0, 0));
          Request.awaitAll(sends);
        });
  }
}
