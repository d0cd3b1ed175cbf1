package mpi;

/** One of the two handlers in {@link MPI}, neither of which changes anything. */
public class Errhandler {
  Errhandler() {}
}
