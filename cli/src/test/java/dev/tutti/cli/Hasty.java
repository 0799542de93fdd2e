package dev.tutti.cli;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Rank 1 sends more than a new socket holds, and exits without closing. Rank 0 calls Tutti only
 * once that process is gone. Argument: a file for the process id.
 */
final class Hasty {
  static final int MESSAGES = 50;

  private Hasty() {}

  public static void main(String[] arguments) throws Exception {
    Path file = Path.of(arguments[0]);
    Communicator world = Tutti.join();
    byte[] data = new byte[4000];
    if (world.rank() == 1) {
      Files.createSymbolicLink(file, Path.of("/proc/" + ProcessHandle.current().pid()));
      for (int i = 1; i <= MESSAGES; i++) {
        data[0] = (byte) i;
        world.send(data, 0, 0);
      }
      return;
    }
    while (!Files.isSymbolicLink(file) || Files.exists(file)) {
      Thread.sleep(10);
    }
    for (int i = 1; i <= MESSAGES; i++) {
      world.receive(data, 1, 0);
    }
    System.out.println("received " + data[0]);
  }
}
