package dev.tutti.cli;

import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Slice;
import dev.tutti.Tutti;
import dev.tutti.memory.SharedHeap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs ranks as threads through the calls that need the most working memory, on plain arrays, and
 * prints the bytes of shared memory and of Java heap that Tutti then holds.
 */
final class Footprint {
  private Footprint() {}

  /** Arguments: the number of ranks, and the doubles that each pair exchanges. */
  public static void main(String[] arguments) {
    int ranks = Integer.parseInt(arguments[0]);
    int block = Integer.parseInt(arguments[1]);
    long heapBefore = usedHeap();
    Tutti.run(
        ranks,
        world -> {
          work(world, block);
          world.barrier();
          if (world.rank() == 0) {
            System.out.println(sharedBytes() + usedHeap() - heapBefore);
          }
          world.barrier();
        });
  }

  private static void work(Communicator world, int block) {
    double[] in = new double[block * world.size()];
    double[] out = new double[in.length];
    world.allReduce(in, Op.SUM);
    world.scan(Slice.of(in, 0, in.length / 4), out, Op.SUM);
    world.allToAll(in, out);
    world.allGather(new double[block], out);
    // Enough short messages to go once round every ring, all of them unexpected.
    List<Request> sends = new ArrayList<>();
    double[] note = new double[32];
    int notes = Math.max(64, 8192 / world.size());
    for (int peer = 0; peer < world.size(); peer++) {
      for (int i = 0; i < notes; i++) {
        sends.add(world.nonblocking().send(note, peer, 0));
      }
    }
    world.barrier();
    for (int i = 0; i < sends.size(); i++) {
      world.receive(out, i % world.size(), 0);
    }
    Request.awaitAll(sends);
  }

  private static long usedHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** What the kernel has allocated to this process's memory files. Java cannot ask for that. */
  static long sharedBytes() throws IOException {
    Path descriptors = Path.of("/proc", Long.toString(SharedHeap.id().pid()), "fd");
    List<String> command = new ArrayList<>(List.of("stat", "--dereference", "--format=%b"));
    try (var links = Files.newDirectoryStream(descriptors)) {
      for (Path link : links) {
        if (Files.readSymbolicLink(link).toString().startsWith("/memfd:tutti")) {
          command.add(link.toString());
        }
      }
    }
    byte[] blocks = new ProcessBuilder(command).start().getInputStream().readAllBytes();
    return 512
        * new String(blocks, StandardCharsets.UTF_8).lines().mapToLong(Long::parseLong).sum();
  }
}
