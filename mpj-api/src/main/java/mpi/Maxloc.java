package mpi;

/** Finds the largest value of pairs, with the lowest of its locations. */
public class Maxloc extends User_function {
  /** What {@link MPI#MAXLOC} is made of. */
  public Maxloc() {}

  @Override
  public void Call(Object in, int inoffset, Object out, int outoffset, int count, Datatype type) {
    Pairs.keepBest(1, in, inoffset, out, outoffset, count, type);
  }
}
