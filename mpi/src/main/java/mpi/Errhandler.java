package mpi;

/** What an error leads to. The only handlers are the three in {@link MPI}. */
public final class Errhandler {
  private final boolean fatal;

  Errhandler(boolean fatal) {
    this.fatal = fatal;
  }

  boolean isFatal() {
    return fatal;
  }
}
