package dev.tutti.transport.dial;

import dev.tutti.settings.Settings;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Rank 0 in a JVM of its own, which uses up its descriptors and frees them when it is told to. */
final class Starved {
  private Starved() {}

  public static void main(String[] arguments) throws IOException {
    List<FileInputStream> hoard = new ArrayList<>();
    try (Switchboard board = Switchboard.listen(Settings.of(Map.of()), false)) {
      board.start(0, List.of("", "", ""), Wire.SECRET, () -> {});
      System.out.println(board.address());
      if (System.in.read() < 0) {
        return;
      }
      try {
        while (true) {
          hoard.add(new FileInputStream("/dev/null"));
        }
      } catch (IOException full) {
        System.out.println("full");
      }
      while (System.in.read() >= 0) {
        for (FileInputStream file : hoard) {
          file.close();
        }
      }
    }
  }
}
