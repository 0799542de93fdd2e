package dev.tutti.schedule.algorithm;

import dev.tutti.schedule.Region;
import dev.tutti.schedule.Steps;
import java.util.ArrayList;
import java.util.List;

/** Copies between blocks and one buffer. One copy serves as many blocks as follow each other. */
final class Packing {
  private Packing() {}

  /** Returns a new temporary that holds the blocks in order, with no gaps. */
  static Region pack(Steps steps, List<Region> blocks) {
    List<Region> runs = runs(blocks);
    long count = 0;
    for (Region run : runs) {
      count += run.count();
    }
    Region packed = steps.temporary(count);
    long done = 0;
    for (Region run : runs) {
      steps.copy(run, packed.slice(done, run.count()));
      done += run.count();
    }
    return packed;
  }

  static void unpack(Steps steps, Region packed, List<Region> blocks) {
    long done = 0;
    for (Region run : runs(blocks)) {
      steps.copy(packed.slice(done, run.count()), run);
      done += run.count();
    }
  }

  private static List<Region> runs(List<Region> blocks) {
    List<Region> runs = new ArrayList<>();
    for (Region block : blocks) {
      if (!runs.isEmpty()
          && runs.getLast().buffer() == block.buffer()
          && runs.getLast().end() == block.offset()) {
        Region run = runs.removeLast();
        runs.add(run.slice(0, run.count() + block.count()));
      } else {
        runs.add(block);
      }
    }
    return runs;
  }
}
