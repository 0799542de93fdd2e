package dev.tutti.cli.doctor;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Base64;
import java.util.Optional;

/**
 * One line of a rank's standard output. Findings go through the launcher, since the routes between
 * ranks are what is in doubt. They are serialised, as a JSON library would take longer to load than
 * all the rest of the job.
 */
sealed interface Finding extends Serializable {
  /** Tells a finding from whatever else is printed, such as UCX's log or a rank's tag. */
  String MARK = "tutti-doctor ";

  /** Findings hold only records of this package, numbers and the JDK's unmodifiable lists. */
  String CLASSES =
      "dev.tutti.cli.doctor.*;java.lang.*;java.util.CollSer;java.util.ImmutableCollections$*;!*";

  /** Comes before the rank tries to join. */
  record Facts(HostFacts host) implements Finding {}

  record Joined(int rank, String host) implements Finding {}

  /** Two ranks have exchanged a message. The lower says so. */
  record Reached(int rank, int peer, String route) implements Finding {}

  record Failed(String cause) implements Finding {}

  default String line() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(this);
    }
    return MARK + Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  static Optional<Finding> parse(String line) {
    int at = line.indexOf(MARK);
    if (at < 0) {
      return Optional.empty();
    }
    try {
      byte[] bytes = Base64.getDecoder().decode(line.substring(at + MARK.length()));
      ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes));
      in.setObjectInputFilter(ObjectInputFilter.Config.createFilter(CLASSES));
      return Optional.of((Finding) in.readObject());
    } catch (IOException | ClassNotFoundException | IllegalArgumentException cutShort) {
      return Optional.empty();
    }
  }
}
