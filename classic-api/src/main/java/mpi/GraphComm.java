package mpi;

import io.gangway.Communicator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a graph, known whole or distributed. */
public final class GraphComm extends Intracomm {
  GraphComm(Guard guard, @Nullable Supplier<Communicator> source) {
    super(guard, source);
  }

  /** Does what {@link #dup} does. */
  @Override
  public GraphComm clone() {
    return Copies.unchecked(this::dup);
  }

  @Override
  public GraphComm dup() throws MPIException {
    return (GraphComm) super.dup();
  }

  @Override
  public GraphComm iDup() throws MPIException {
    return (GraphComm) super.iDup();
  }

  @Override
  public GraphComm dupWithInfo(Info info) throws MPIException {
    return (GraphComm) super.dupWithInfo(info);
  }

  @Override
  GraphComm sameKind(Guard handler, @Nullable Supplier<Communicator> source) {
    return new GraphComm(handler, source);
  }

  /** Returns the whole graph: {@code MPI_Graph_get}. */
  public GraphParms getDims() throws MPIException {
    return new GraphParms(query(c -> c.graph().adjacency()));
  }

  /** Returns a rank's neighbours: {@code MPI_Graph_neighbors}. */
  public int[] getNeighbors(int rank) throws MPIException {
    return query(c -> c.graph().neighbors(rank));
  }

  /** Returns this rank's edges in a distributed graph: {@code MPI_Dist_graph_neighbors}. */
  public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
    return new DistGraphNeighbors(query(Communicator::distributedGraph));
  }

  /**
   * Returns the rank that this process would best have in a graph, or {@link MPI#UNDEFINED}: {@code
   * MPI_Graph_map}.
   */
  public int map(int[] index, int[] edges) throws MPIException {
    return query(c -> c.mapGraph(Topologies.adjacency(index, edges))).orElse(MPI.UNDEFINED);
  }
}
