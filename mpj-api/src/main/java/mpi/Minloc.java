package mpi;

/** Finds the smallest value of pairs, with the lowest of its locations. */
public class Minloc extends User_function {
  /** What {@link MPI#MINLOC} is made of. */
  public Minloc() {}

  @Override
  public void Call(Object in, int inoffset, Object out, int outoffset, int count, Datatype type) {
    Pairs.keepBest(-1, in, inoffset, out, outoffset, count, type);
  }
}
