package dev.tutti.plan;

import dev.tutti.TuttiException;
import dev.tutti.TuttiException.Reason;
import dev.tutti.engine.Group;
import dev.tutti.schedule.Algorithm;
import dev.tutti.schedule.Layout;
import dev.tutti.schedule.choice.Rules;
import dev.tutti.schedule.choice.Situation;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The plans that one communicator used most recently. */
public final class PlanCache {
  private static final int CAPACITY = 256;

  private final Group group;
  private final Rules rules;
  private final SequencedMap<Shape, Plan> plans = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable Plan last;

  public PlanCache(Group group, Rules rules) {
    this.group = group;
    this.rules = rules;
  }

  Plan planFor(Shape shape) {
    Plan plan = last;
    if (plan == null || !shape.equals(plan.shape)) {
      plan = plans.get(shape);
      if (plan == null) {
        plan = compile(shape.copy());
      }
      last = plan;
    }
    return plan;
  }

  private Plan compile(Shape shape) {
    Plan plan = PlanCompiler.compile(shape, choose(shape), group);
    plans.put(shape, plan);
    if (plans.size() > CAPACITY) {
      plans.pollFirstEntry();
    }
    return plan;
  }

  private Algorithm choose(Shape shape) {
    long bytes = shape.agreedCount(group.size()) * shape.width;
    try {
      return rules.choose(
          new Situation(shape.collective, Layout.oneHost(group.size()), true, bytes, shape.order));
    } catch (IllegalArgumentException e) {
      throw new TuttiException(Reason.SETTING, String.valueOf(e.getMessage()));
    }
  }
}
