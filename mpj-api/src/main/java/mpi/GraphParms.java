package mpi;

/** A graph: where each rank's neighbours end in the list of edges, and that list. */
public class GraphParms {
  public int[] index = {};
  public int[] edges = {};

  /** A graph of no ranks. */
  public GraphParms() {}
}
