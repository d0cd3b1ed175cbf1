package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.TopologyCalls;
import io.gangway.internal.collectives.EdgeExchange;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A {@link Communicator}'s ways to arrange its ranks as a grid or a graph, and to ask about that.
 * Making an arrangement is collective. With {@code reorder}, the library may number the ranks anew
 * to suit the machine. {@link NeighborCollectives} then moves data along the edges.
 */
public sealed interface Topologies permits Communicator {
  private CommHandle comm() {
    return ((Communicator) this).comm;
  }

  /** The arrangement of this communicator's ranks, if it has one ({@code MPI_Topo_test}). */
  default Optional<Topology> topology() {
    CommHandle comm = comm();
    Communicator self = (Communicator) this;
    try (Call call = Call.open("MPI_Topo_test")) {
      long handle = comm.live(call);
      if (self.knownTopology == null) {
        Block kind = call.out();
        call.check(TopologyCalls.kind(handle, kind.address()));
        if (kind.asInt() == Constants.number("MPI_CART")) {
          self.knownTopology = Cartesian.read(call, comm);
        } else if (kind.asInt() == Constants.number("MPI_GRAPH")) {
          self.knownTopology = Graph.read(call, comm);
        } else if (kind.asInt() == Constants.number("MPI_DIST_GRAPH")) {
          self.knownTopology = DistributedGraph.read(call, comm);
        }
      }
      return Optional.ofNullable(self.knownTopology);
    }
  }

  /** This communicator's grid ({@code MPI_Cart_get}). Throws if it has none. */
  default Cartesian cartesian() {
    return topology(Cartesian.class, "MPI_Cart_get", "createCartesian");
  }

  /** This communicator's graph ({@code MPI_Graph_get}). Throws if it has none. */
  default Graph graph() {
    return topology(Graph.class, "MPI_Graph_get", "createGraph");
  }

  /** This rank's edges ({@code MPI_Dist_graph_neighbors}). Throws without a distributed graph. */
  default DistributedGraph distributedGraph() {
    return topology(DistributedGraph.class, "MPI_Dist_graph_neighbors", "createDistributedGraph");
  }

  private <T extends Topology> T topology(Class<T> kind, String operation, String maker) {
    return topology()
        .filter(kind::isInstance)
        .map(kind::cast)
        .orElseThrow(
            () ->
                Errors.refuse(
                    operation,
                    ErrorClass.TOPOLOGY,
                    this + " has no such topology; use the one that " + maker + " returns"));
  }

  /**
   * A grid of ranks, or nothing on the ranks that it has no place for ({@code MPI_Cart_create}).
   *
   * @param dimensions the length of each dimension; see {@link Cartesian#balance}
   * @param periodic whether each dimension wraps around
   */
  default Optional<Communicator> createCartesian(
      int[] dimensions, boolean[] periodic, boolean reorder) {
    CommHandle comm = comm();
    try (Call call = Call.open("MPI_Cart_create")) {
      Cartesian.requireFits(call, comm, dimensions, periodic);
      long lengths = call.ints(dimensions);
      long wraps = Cartesian.flags(call, periodic);
      return CommFactory.derive(
              call,
              comm,
              out ->
                  TopologyCalls.createCartesian(
                      comm.handle, dimensions.length, lengths, wraps, reorder, out))
          .map(Communicator::new);
    }
  }

  /** The rank that this one would best have in such a grid, if any ({@code MPI_Cart_map}). */
  default OptionalInt mapCartesian(int[] dimensions, boolean[] periodic) {
    try (Call call = Call.open("MPI_Cart_map")) {
      Cartesian.requireFits(call, comm(), dimensions, periodic);
      Block rank = call.out();
      call.check(
          TopologyCalls.mapCartesian(
              comm().live(call),
              dimensions.length,
              call.ints(dimensions),
              Cartesian.flags(call, periodic),
              rank.address()));
      return within(rank, Arrays.stream(dimensions).reduce(1, Math::multiplyExact));
    }
  }

  /**
   * The slice of this grid that holds this rank, such as its row ({@code MPI_Cart_sub}).
   * Collective.
   *
   * @param keep whether the slice has each dimension
   */
  default Communicator subgrid(boolean... keep) {
    CommHandle comm = comm();
    try (Call call = Call.open("MPI_Cart_sub")) {
      Cartesian grid = topology(Cartesian.class, call.operation(), "createCartesian");
      if (keep.length != grid.dimensions().length) {
        throw call.refuse(ErrorClass.DIMENSIONS, keep.length + " flags do not go with " + grid);
      }
      long flags = Cartesian.flags(call, keep);
      Optional<CommHandle> slice =
          CommFactory.derive(call, comm, out -> TopologyCalls.subgrid(comm.handle, flags, out));
      // When no dimension is kept, the MPICH family gives a grid to rank 0 alone.
      return new Communicator(
          CommFactory.present(
              call,
              slice.or(
                  () ->
                      CommFactory.derive(
                          call,
                          comm,
                          out ->
                              TopologyCalls.createCartesian(
                                  Constants.COMM_SELF, 0, flags, flags, false, out)))));
    }
  }

  /**
   * A graph of ranks, or nothing on the ranks that it has no node for ({@code MPI_Graph_create}).
   *
   * @param adjacency each node's neighbours; the same on every rank
   */
  default Optional<Communicator> createGraph(int[][] adjacency, boolean reorder) {
    CommHandle comm = comm();
    try (Call call = Call.open("MPI_Graph_create")) {
      long index = Graph.index(call, comm, adjacency);
      long edges = Graph.edges(call, adjacency);
      return CommFactory.derive(
              call,
              comm,
              out ->
                  TopologyCalls.createGraph(
                      comm.handle, adjacency.length, index, edges, reorder, out))
          .map(Communicator::new);
    }
  }

  /** The rank that this one would best have in such a graph, if any ({@code MPI_Graph_map}). */
  default OptionalInt mapGraph(int[][] adjacency) {
    try (Call call = Call.open("MPI_Graph_map")) {
      long handle = comm().live(call);
      long index = Graph.index(call, comm(), adjacency);
      if (adjacency.length == 0) {
        return OptionalInt.empty();
      }
      Block rank = call.out();
      call.check(
          TopologyCalls.mapGraph(
              handle, adjacency.length, index, Graph.edges(call, adjacency), rank.address()));
      return within(rank, adjacency.length);
    }
  }

  /**
   * A directed graph for which each rank gives its own edges ({@code
   * MPI_Dist_graph_create_adjacent}). Both ends must name an edge. All ranks give weights, or none.
   */
  default Communicator createDistributedGraph(
      Neighbors sources, Neighbors destinations, boolean reorder) {
    return createDistributedGraph(sources, destinations, reorder, Map.of());
  }

  /** The same, with hints ({@code MPI_Dist_graph_create_adjacent}). */
  default Communicator createDistributedGraph(
      Neighbors sources, Neighbors destinations, boolean reorder, Map<String, String> hints) {
    CommHandle comm = comm();
    try (Call call = Call.open("MPI_Dist_graph_create_adjacent");
        Hints info = Hints.of(call, hints)) {
      comm.requireIntra(call.operation());
      long from = sources.checkedRanks(call, comm);
      long to = destinations.checkedRanks(call, comm);
      long fromWeights = sources.nativeWeights(call);
      long toWeights = destinations.nativeWeights(call);
      if ((fromWeights == 0) != (toWeights == 0)) {
        throw call.refuse(
            ErrorClass.ARGUMENT, "sources and destinations must both have weights, or neither");
      }
      return new Communicator(
          CommFactory.deriveForAll(
              call,
              comm,
              out ->
                  TopologyCalls.createAdjacent(
                      comm.handle,
                      sources.size(),
                      from,
                      fromWeights,
                      destinations.size(),
                      to,
                      toWeights,
                      info.handle(),
                      reorder,
                      out)));
    }
  }

  /**
   * A directed graph for which any rank may give any edge ({@code MPI_Dist_graph_create}). Edge
   * {@code i} leads from {@code from[i]} to the {@code i}th of {@code to}. All ranks give weights,
   * or none. The library chooses the order of each rank's neighbours.
   */
  default Communicator createDistributedGraphOfEdges(
      int[] from, Neighbors to, boolean reorder, Map<String, String> hints) {
    CommHandle comm = comm();
    try (Call call = Call.open("MPI_Dist_graph_create");
        Hints info = Hints.of(call, hints)) {
      comm.requireIntra(call.operation());
      if (from.length != to.size()) {
        throw call.refuse(
            ErrorClass.ARGUMENT,
            from.length + " starts of edges do not go with " + to.size() + " ends");
      }
      long starts = Neighbors.of(from).checkedRanks(call, comm);
      long degrees = call.ints(Arrays.stream(from).map(start -> 1).toArray());
      long ends = to.checkedRanks(call, comm);
      long weights = to.nativeWeights(call);
      if (Quirk.GRAPH_FROM_EDGES_FAILS.applies()) {
        DistributedGraph own = EdgeExchange.ownEdges(comm, from, to);
        return createDistributedGraph(own.sources(), own.destinations(), reorder, hints);
      }
      return new Communicator(
          CommFactory.deriveForAll(
              call,
              comm,
              out ->
                  TopologyCalls.createFromEdges(
                      comm.handle,
                      from.length,
                      starts,
                      degrees,
                      ends,
                      weights,
                      info.handle(),
                      reorder,
                      out)));
    }
  }

  /** Open MPI gives a spare rank its own number, in place of {@code MPI_UNDEFINED}. */
  private static OptionalInt within(Block rank, int nodes) {
    return IntStream.of(rank.asInt()).filter(place -> place >= 0 && place < nodes).findFirst();
  }
}
