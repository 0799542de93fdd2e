package dev.tutti.cli.launch;

import dev.tutti.startup.LauncherProtocol.Roster;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Which of a job's ranks have joined, and which have finished. The caller synchronizes. */
final class Attendance {
  private final int size;
  private final byte[] secret = new byte[Roster.SECRET_BYTES];
  private final Map<Integer, String> cards = new TreeMap<>();
  private OptionalInt absent = OptionalInt.empty();
  private int finished;

  Attendance(int size) throws IOException {
    this.size = size;
    // SecureRandom reads the same file, after it has loaded its providers for tens of milliseconds.
    try (InputStream random = new FileInputStream("/dev/urandom")) {
      random.readNBytes(secret, 0, secret.length);
    }
  }

  /** Notes a rank's card. The last one completes the roster. */
  Optional<Roster> join(int rank, String card) {
    cards.put(rank, card);
    return cards.size() < size
        ? Optional.empty()
        : Optional.of(new Roster(secret, List.copyOf(cards.values())));
  }

  /** Notes that a rank has exited without a fault of its own. */
  void finish(int rank) {
    finished++;
    if (absent.isEmpty() && !cards.containsKey(rank)) {
      absent = OptionalInt.of(rank);
    }
  }

  boolean allFinished() {
    return finished == size;
  }

  /** A rank that others wait for, and that will never join. */
  OptionalInt deserter() {
    return cards.isEmpty() ? OptionalInt.empty() : absent;
  }
}
