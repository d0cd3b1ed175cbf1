package mpi;

/** Adapts {@code dup()} to {@code clone()}, which may not throw a checked exception. */
final class Copies {
  interface Duplicator<R> {
    R dup() throws MPIException;
  }

  private Copies() {}

  static <R> R unchecked(Duplicator<R> original) {
    try {
      return original.dup();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }
}
