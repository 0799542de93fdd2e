package dev.tutti.schedule.verify;

import dev.tutti.schedule.Region;
import dev.tutti.schedule.Schedule;
import dev.tutti.schedule.Step;
import dev.tutti.schedule.Steps;
import java.util.List;

/** Holds one round of a rank to the rules of {@link Steps#partial} that concern no other rank. */
record PartialRules(Schedule schedule, int rank, int round) {
  void check() {
    for (Step step : schedule.rounds().get(round)) {
      switch (step) {
        case Step.Send send -> checkWhole(send.from());
        case Step.Receive receive -> checkWhole(receive.to());
        case Step.Copy copy -> {
          if (schedule.isPartial(copy.from()) || schedule.isPartial(copy.to())) {
            throw fault(
                "a copy %s a partial"
                    .formatted(schedule.isPartial(copy.to()) ? "writes" : "reads"));
          }
        }
        case Step.Reduce reduce -> checkReduction(reduce.operands(), reduce.to());
      }
    }
  }

  private void checkReduction(List<Region> operands, Region to) {
    boolean anyPartial = schedule.isPartial(to);
    checkWhole(to);
    for (Region operand : operands) {
      checkWhole(operand);
      anyPartial |= schedule.isPartial(operand);
      if (schedule.isPartial(to) && operand.buffer() == to.buffer()) {
        throw fault("a reduction writes a partial that is one of its operands");
      }
    }
    if (operands.size() < (anyPartial ? 1 : 2)) {
      throw fault("a reduction needs two operands, but has " + operands.size());
    }
  }

  private void checkWhole(Region region) {
    if (schedule.isPartial(region)) {
      long length = schedule.temporaries().get(region.buffer() - Region.FIRST_TEMPORARY);
      if (region.offset() != 0 || region.count() != length) {
        throw fault(
            "uses only [%d, %d) of a partial of %d elements"
                .formatted(region.offset(), region.end(), length));
      }
    }
  }

  private Fault fault(String what) {
    return new Fault(rank, round, what);
  }
}
