package dev.tutti.transport.ucx;

import dev.tutti.os.Host;
import dev.tutti.transport.ucx.Ucx.Lane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/**
 * What ranks tell each other, as one word with commas between its parts.
 *
 * @param memory the kernel and the IPC and network namespaces. UCX would share memory across the
 *     last, but its wake-up signals do not cross it, and a first message would never be seen
 * @param queues a bit for each of {@link #QUEUES} that the rank has
 * @param processes the PID namespace
 * @param beacon the link in {@code /proc} to a file that the rank holds until it closes or dies
 * @param beaconName a part of that file's name, since the numbers in the link are reused
 * @param worker UCX's own address, in Base64
 */
record Address(
    String memory, int queues, String processes, String beacon, String beaconName, String worker) {
  /** The shared-memory transports that can carry an endpoint by themselves. */
  private static final List<String> QUEUES = List.of("posix", "sysv", "xpmem");

  private static final int PARTS = 6;

  static Address of(List<Lane> lanes, int beacon, String beaconName, byte[] worker)
      throws IOException {
    int queues = 0;
    for (Lane lane : lanes) {
      int index = QUEUES.indexOf(lane.transport());
      queues |= index < 0 ? 0 : 1 << index;
    }
    return new Address(
        Host.bootId() + Host.namespace("ipc") + Host.namespace("net"),
        queues,
        Host.namespace("pid"),
        ProcessHandle.current().pid() + "/fd/" + beacon,
        beaconName,
        Base64.getEncoder().encodeToString(worker));
  }

  /** Throws an {@link IllegalArgumentException} for a word that {@link #encode} did not write. */
  static Address parse(String word) {
    String[] parts = word.split(",", -1);
    if (parts.length != PARTS || Base64.getDecoder().decode(parts[5]).length == 0) {
      throw new IllegalArgumentException("not a UCX address: " + word);
    }
    return new Address(
        parts[0], Integer.parseInt(parts[1]), parts[2], parts[3], parts[4], parts[5]);
  }

  String encode() {
    return String.join(
        ",", memory, Integer.toString(queues), processes, beacon, beaconName, worker);
  }

  byte[] workerBytes() {
    return Base64.getDecoder().decode(worker);
  }

  /** Whether UCX can join the two by shared memory. Both get the same answer. */
  boolean sharesMemoryWith(Address other) {
    return memory.equals(other.memory) && (queues & other.queues) != 0;
  }

  /** Whether a word is no address, or that of a rank with which this one shares memory. */
  boolean needsNoConnectionTo(String word) {
    try {
      return sharesMemoryWith(parse(word));
    } catch (IllegalArgumentException noAddress) {
      return true;
    }
  }

  /** Whether the owner of {@code own} can see that this rank has closed or died. */
  boolean isGoneFor(Address own) {
    if (!memory.equals(own.memory) || !processes.equals(own.processes)) {
      return false;
    }
    try {
      return !Files.readSymbolicLink(Path.of("/proc", beacon)).toString().contains(beaconName);
    } catch (NoSuchFileException gone) {
      return true;
    } catch (IOException hidden) {
      return false;
    }
  }
}
