package dev.tutti.settings;

import dev.tutti.os.Host;
import dev.tutti.schedule.choice.Rules;

/**
 * The values of all settings for one job.
 *
 * @param exactSums whether floating-point sums are correctly rounded
 * @param rules which algorithms run
 * @param sharedHeapBytes the most that a JVM's library buffers may take
 */
public record Settings(boolean exactSums, Rules rules, long sharedHeapBytes) {
  /** The settings that this process's {@code TUTTI_*} variables give. */
  public static Settings fromEnvironment() {
    return new Settings(true, Rules.DEFAULT, Math.min(Host.memory() / 2, 32L << 30));
  }
}
