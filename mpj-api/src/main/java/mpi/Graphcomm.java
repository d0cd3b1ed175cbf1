package mpi;

import io.gangway.Communicator;
import java.util.Arrays;

/** Ranks that each have a list of neighbours. */
public class Graphcomm extends Intracomm {
  private final int[] index;
  private final int[] edges;

  Graphcomm(Communicator comm, int[] index, int[] edges) {
    super(comm);
    this.index = index.clone();
    this.edges = edges.clone();
  }

  /** The size of a graph, if there are enough ranks for it. */
  static int nodes(int[] index, int[] edges, int ranks) {
    if (index.length > ranks
        || Arrays.stream(index).anyMatch(end -> end < 0 || end > edges.length)) {
      throw new MPIException(
          "%d ranks and %d edges cannot form a graph with the index %s"
              .formatted(ranks, edges.length, Arrays.toString(index)));
    }
    return index.length;
  }

  @Override
  public Object clone() throws MPIException {
    return new Graphcomm(duplicate(), index, edges);
  }

  @Override
  public int Topo_test() throws MPIException {
    return MPI.GRAPH;
  }

  /** The graph. */
  public GraphParms Get() throws MPIException {
    GraphParms graph = new GraphParms();
    graph.index = index.clone();
    graph.edges = edges.clone();
    return graph;
  }

  /** A rank's neighbours. */
  public int[] Neighbours(int rank) throws MPIException {
    return MPIException.from(
        () -> Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]));
  }

  /** This rank's rank in such a graph, or {@link MPI#UNDEFINED}. */
  public int Map(int[] otherIndex, int[] otherEdges) throws MPIException {
    return Rank() < nodes(otherIndex, otherEdges, Size()) ? Rank() : MPI.UNDEFINED;
  }
}
