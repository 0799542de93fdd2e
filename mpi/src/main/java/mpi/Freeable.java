package mpi;

/** An object that a program releases when it has done with it. */
public interface Freeable {
  /** Releases this object, which then is null and may not be used. */
  void free();
}
