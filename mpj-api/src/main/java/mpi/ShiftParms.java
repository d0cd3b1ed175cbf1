package mpi;

/** The ranks that a shift receives from and sends to, or {@link MPI#PROC_NULL} past a border. */
public class ShiftParms {
  public int rank_source;
  public int rank_dest;

  ShiftParms(int source, int destination) {
    rank_source = source;
    rank_dest = destination;
  }
}
