package mpi;

/** A reduction of the program's own. */
public abstract class User_function {
  /** For subclasses. */
  public User_function() {}

  /** Combines so many items of both arrays into the second. The first's are from lower ranks. */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
      throws MPIException;
}
