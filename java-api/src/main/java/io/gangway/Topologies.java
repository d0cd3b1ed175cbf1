package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.TopologyCalls;
import io.gangway.internal.collectives.EdgeExchange;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;

/**
 * A {@link Communicator}'s ways to arrange its ranks as a grid or a graph, and to ask about that.
 * Making an arrangement is collective. With {@code reorder}, the library may number the ranks anew
 * to suit the machine. {@link NeighborCollectives} then moves data along the edges.
 */
public sealed interface Topologies permits Communicator {
  private Communicator self() {
    return (Communicator) this;
  }

  /** The arrangement of this communicator's ranks, if it has one ({@code MPI_Topo_test}). */
  default Optional<Topology> topology() {
    try (Call call = Call.open("MPI_Topo_test")) {
      CommHandle comm = self().comm;
      comm.live(call);
      if (self().knownTopology == null) {
        int kind = call.ask(out -> TopologyCalls.kind(comm.handle, out)).asInt();
        if (kind == Constants.number("MPI_CART")) {
          self().knownTopology = Cartesian.read(call, comm);
        } else if (kind == Constants.number("MPI_GRAPH")) {
          self().knownTopology = Graph.read(call, comm);
        } else if (kind == Constants.number("MPI_DIST_GRAPH")) {
          self().knownTopology = DistributedGraph.read(call, comm);
        }
      }
      return Optional.ofNullable(self().knownTopology);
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
    Topology found = topology().orElse(null);
    if (!kind.isInstance(found)) {
      String cure = "use the one that " + maker + " returns";
      throw new MpiException(
          operation, ErrorClass.TOPOLOGY, this + " has no such topology; " + cure);
    }
    return kind.cast(Objects.requireNonNull(found));
  }

  /**
   * A grid of ranks, or nothing on the ranks that it has no place for ({@code MPI_Cart_create}).
   *
   * @param dimensions the length of each dimension; see {@link Cartesian#balance}
   * @param periodic whether each dimension wraps around
   */
  default Optional<Communicator> createCartesian(
      int[] dimensions, boolean[] periodic, boolean reorder) {
    try (Call call = Call.open("MPI_Cart_create")) {
      long sizes = Cartesian.checkedDimensions(call, self().comm, dimensions, periodic);
      long wraps = Cartesian.flags(call, periodic);
      long comm = self().comm.handle;
      LongToIntFunction maker =
          out -> TopologyCalls.createCartesian(comm, dimensions.length, sizes, wraps, reorder, out);
      return self().derive(call, maker);
    }
  }

  /** The rank that this one would best have in such a grid, if any ({@code MPI_Cart_map}). */
  default OptionalInt mapCartesian(int[] dimensions, boolean[] periodic) {
    try (Call call = Call.open("MPI_Cart_map")) {
      long sizes = Cartesian.checkedDimensions(call, self().comm, dimensions, periodic);
      long wraps = Cartesian.flags(call, periodic);
      long comm = self().comm.live(call);
      Block rank =
          call.ask(out -> TopologyCalls.mapCartesian(comm, dimensions.length, sizes, wraps, out));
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
    try (Call call = Call.open("MPI_Cart_sub")) {
      Cartesian grid = topology(Cartesian.class, call.operation(), "createCartesian");
      if (keep.length != grid.dimensions().length) {
        throw call.refuse(ErrorClass.DIMENSIONS, keep.length + " flags do not go with " + grid);
      }
      long flags = Cartesian.flags(call, keep);
      // When no dimension is kept, the MPICH family gives a grid to rank 0 alone.
      LongToIntFunction alone =
          out -> TopologyCalls.createCartesian(Constants.COMM_SELF, 0, flags, flags, false, out);
      LongToIntFunction slice = out -> TopologyCalls.subgrid(self().comm.handle, flags, out);
      return self()
          .derive(call, slice)
          .orElseGet(() -> self().extend(call, Provenance.DERIVED, alone));
    }
  }

  /**
   * A graph of ranks, or nothing on the ranks that it has no node for ({@code MPI_Graph_create}).
   *
   * @param adjacency each node's neighbours; the same on every rank
   */
  default Optional<Communicator> createGraph(int[][] adjacency, boolean reorder) {
    try (Call call = Call.open("MPI_Graph_create")) {
      long index = Graph.index(call, self().comm, adjacency);
      long edges = Graph.edges(call, adjacency);
      long comm = self().comm.handle;
      LongToIntFunction maker =
          out -> TopologyCalls.createGraph(comm, adjacency.length, index, edges, reorder, out);
      return self().derive(call, maker);
    }
  }

  /** The rank that this one would best have in such a graph, if any ({@code MPI_Graph_map}). */
  default OptionalInt mapGraph(int[][] adjacency) {
    try (Call call = Call.open("MPI_Graph_map")) {
      long handle = self().comm.live(call);
      long index = Graph.index(call, self().comm, adjacency);
      if (adjacency.length == 0) {
        return OptionalInt.empty();
      }
      long edges = Graph.edges(call, adjacency);
      Block rank =
          call.ask(out -> TopologyCalls.mapGraph(handle, adjacency.length, index, edges, out));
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
    try (Call call = Call.open("MPI_Dist_graph_create_adjacent")) {
      long info = Hints.of(call, hints);
      self().comm.requireIntra(call.operation());
      long from = sources.checkedRanks(call, self().comm);
      long to = destinations.checkedRanks(call, self().comm);
      long fromWeights = sources.nativeWeights(call);
      long toWeights = destinations.nativeWeights(call);
      if ((fromWeights == 0) != (toWeights == 0)) {
        throw call.refuse(
            ErrorClass.ARGUMENT, "sources and destinations must both have weights, or neither");
      }
      long comm = self().comm.handle;
      int incoming = sources.size();
      int outgoing = destinations.size();
      LongToIntFunction maker =
          out ->
              TopologyCalls.createAdjacent(
                  comm, incoming, from, fromWeights, outgoing, to, toWeights, info, reorder, out);
      return self().deriveForAll(call, maker);
    }
  }

  /**
   * A directed graph for which any rank may give any edge ({@code MPI_Dist_graph_create}). Edge
   * {@code i} leads from {@code from[i]} to the {@code i}th of {@code to}. All ranks give weights,
   * or none. The library chooses the order of each rank's neighbours.
   */
  default Communicator createDistributedGraphOfEdges(
      int[] from, Neighbors to, boolean reorder, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Dist_graph_create")) {
      long info = Hints.of(call, hints);
      self().comm.requireIntra(call.operation());
      if (from.length != to.size()) {
        String reason = from.length + " starts of edges do not go with " + to.size() + " ends";
        throw call.refuse(ErrorClass.ARGUMENT, reason);
      }
      long starts = Neighbors.of(from).checkedRanks(call, self().comm);
      long degrees = call.ints(Arrays.stream(from).map(start -> 1).toArray());
      long ends = to.checkedRanks(call, self().comm);
      long weights = to.nativeWeights(call);
      if (Quirk.GRAPH_FROM_EDGES_FAILS.applies()) {
        DistributedGraph own = EdgeExchange.ownEdges(self().comm, from, to);
        return createDistributedGraph(own.sources(), own.destinations(), reorder, hints);
      }
      long comm = self().comm.handle;
      LongToIntFunction maker =
          out ->
              TopologyCalls.createFromEdges(
                  comm, from.length, starts, degrees, ends, weights, info, reorder, out);
      return self().deriveForAll(call, maker);
    }
  }

  /** Open MPI gives a spare rank its own number, in place of {@code MPI_UNDEFINED}. */
  private static OptionalInt within(Block rank, int nodes) {
    return IntStream.of(rank.asInt()).filter(place -> place >= 0 && place < nodes).findFirst();
  }
}
