package mpi;

/** An object that holds something of the MPI library until the program frees it. */
public interface Freeable {

  /** Gives back what the object holds, and makes it null. */
  void free() throws MPIException;
}
