package mpi;

/**
 * Says whether an error ends the job or is thrown: {@code MPI_Errhandler}. The instances are
 * constants of {@link MPI}.
 */
public final class Errhandler {
  static final Errhandler FATAL = new Errhandler(true);
  static final Errhandler ABORT = new Errhandler(true);
  static final Errhandler RETURN = new Errhandler(false);

  private final boolean fatal;

  private Errhandler(boolean fatal) {
    this.fatal = fatal;
  }

  boolean isFatal() {
    return fatal;
  }
}
