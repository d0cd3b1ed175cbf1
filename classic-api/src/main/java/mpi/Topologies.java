package mpi;

import io.gangway.Cartesian;
import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.Graph;
import io.gangway.MpiException;
import io.gangway.Neighbors;
import io.gangway.Topology;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The arguments of the constructors that split or arrange ranks, in the API's terms. */
final class Topologies {
  private Topologies() {}

  static int kind(Communicator comm) {
    Topology topology = comm.topology().orElse(null);
    if (topology == null) {
      return MPI.UNDEFINED;
    }
    if (topology instanceof Cartesian) {
      return MPI.CART;
    }
    return topology instanceof Graph ? MPI.GRAPH : MPI.DIST_GRAPH;
  }

  /** Only the local leader's bridge and remote leader count. */
  static Optional<Communicator> join(
      Communicator local, int localLeader, Comm bridge, int remoteLeader, int tag) {
    return Optional.of(
        local.rank() == localLeader
            ? local.createInter(localLeader, bridge.live(), remoteLeader, tag)
            : local.createInter(localLeader, local, Communicator.NO_RANK, tag));
  }

  static Optional<Communicator> split(Communicator comm, int colour, int key) {
    if (colour != MPI.UNDEFINED) {
      return Optional.of(comm.split(colour, key));
    }
    comm.splitWithout();
    return Optional.empty();
  }

  /**
   * As in C, an array may be longer than needed; one that is too short is left for the API to
   * refuse.
   */
  static boolean[] flags(boolean[] given, int needed) {
    return Arrays.copyOf(given, Math.min(given.length, needed));
  }

  static int[] first(int[] given, int needed) {
    return Arrays.copyOf(given, Math.min(given.length, needed));
  }

  static int[][] adjacency(int[] index, int[] edges) {
    int[][] adjacency = new int[index.length][];
    for (int node = 0; node < index.length; node++) {
      int start = node == 0 ? 0 : index[node - 1];
      if (index[node] < start || index[node] > edges.length) {
        throw new MpiException(
            "The graph",
            ErrorClass.ARGUMENT,
            "the index "
                + Arrays.toString(index)
                + " must rise, and stay within "
                + edges.length
                + " edges");
      }
      adjacency[node] = Arrays.copyOfRange(edges, start, index[node]);
    }
    return adjacency;
  }

  static Neighbors neighbors(int[] ranks, int @Nullable [] weights) {
    return weights == null
        ? Neighbors.of(ranks)
        : Neighbors.weighted(ranks, first(weights, ranks.length));
  }

  static Optional<Communicator> ofEdges(
      Communicator comm,
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights,
      Info info,
      boolean reorder) {
    int[] each = first(degrees, sources.length);
    if (each.length < sources.length
        || Arrays.stream(each).anyMatch(degree -> degree < 0)
        || Arrays.stream(each).asLongStream().sum() > destinations.length) {
      throw new MpiException(
          "MPI_Dist_graph_create",
          ErrorClass.ARGUMENT,
          "the degrees "
              + Arrays.toString(degrees)
              + " do not suit "
              + sources.length
              + " sources and "
              + destinations.length
              + " destinations");
    }
    int[] from =
        IntStream.range(0, each.length)
            .flatMap(i -> IntStream.range(0, each[i]).map(edge -> sources[i]))
            .toArray();
    return Optional.of(
        comm.createDistributedGraphOfEdges(
            from, neighbors(first(destinations, from.length), weights), reorder, Info.hints(info)));
  }
}
