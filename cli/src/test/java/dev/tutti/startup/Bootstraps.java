package dev.tutti.startup;

/** Lets the launcher's tests talk to the launcher as a rank does, without joining a job. */
public final class Bootstraps {
  private Bootstraps() {}

  public static Bootstrap ofThisProcess() {
    return ProcessBootstrap.fromEnvironment();
  }
}
