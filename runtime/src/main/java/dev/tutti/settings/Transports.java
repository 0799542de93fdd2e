package dev.tutti.settings;

import java.util.ArrayList;
import java.util.List;

/**
 * The transports that a job may use.
 *
 * @param chosen whether the user named them; if not, all are allowed, and none has to exist
 */
public record Transports(boolean shm, boolean tcp, boolean ucx, boolean chosen) {
  public static final Transports AUTO = new Transports(true, true, true, false);

  static final List<String> NAMES = List.of("shm", "tcp", "ucx");

  /** The value of the setting, as a user would type it. */
  @Override
  public String toString() {
    List<String> names = new ArrayList<>(NAMES);
    names.removeIf(name -> !(name.equals("shm") ? shm : name.equals("tcp") ? tcp : ucx));
    return chosen ? String.join(",", names) : "auto";
  }
}
