package io.gangway;

import io.gangway.bridge.TopologyCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A graph of ranks that every rank knows in full. */
public final class Graph implements Topology {
  private final int[][] adjacency;
  private final Neighbors own;

  /** Whether each edge comes with its reverse, as neighbourhood collectives need. */
  final boolean symmetric;

  private Graph(int[][] adjacency, int rank) {
    this.adjacency = adjacency;
    own = Neighbors.of(adjacency[rank]);
    symmetric = Arrays.equals(sortedEdges(false), sortedEdges(true));
  }

  static Graph read(Call call, CommHandle comm) {
    Block nodes = call.out();
    Block edges = call.out();
    call.check(TopologyCalls.graphSize(comm.handle, nodes.address(), edges.address()));
    Block index = call.reserve(nodes.asInt() * Integer.BYTES);
    Block targets = call.reserve(edges.asInt() * Integer.BYTES);
    call.check(
        TopologyCalls.graph(
            comm.handle, nodes.asInt(), edges.asInt(), index.address(), targets.address()));
    int[] ends = index.asInts(nodes.asInt());
    int[] all = targets.asInts(edges.asInt());
    int[][] adjacency = new int[ends.length][];
    Arrays.setAll(
        adjacency, node -> Arrays.copyOfRange(all, node == 0 ? 0 : ends[node - 1], ends[node]));
    return new Graph(adjacency, comm.rank());
  }

  /** The address of C's {@code index}: where each node's neighbours end. */
  static long index(Call call, CommHandle comm, int[][] adjacency) {
    comm.requireIntra(call.operation());
    if (adjacency.length > comm.size()) {
      String graph = "a graph of " + adjacency.length + " nodes";
      String reason = graph + " needs more than the " + comm.size() + " ranks that there are";
      throw call.refuse(
          ErrorClass.ARGUMENT, reason + Ranks.hint(adjacency.length - 1, comm.size()));
    }
    int[] ends = Arrays.stream(adjacency).mapToInt(row -> row.length).toArray();
    Arrays.parallelPrefix(ends, Math::addExact);
    return call.ints(ends);
  }

  /** The address of C's {@code edges}: all nodes' neighbours in a row. */
  static long edges(Call call, int[][] adjacency) {
    int[] all = Arrays.stream(adjacency).flatMapToInt(Arrays::stream).toArray();
    for (int target : all) {
      requireNode(call.operation(), target, adjacency.length);
    }
    return call.ints(all);
  }

  private static void requireNode(String operation, int node, int nodes) {
    if (node < 0 || node >= nodes) {
      String reason = "there is no node " + node + " in a graph of " + nodes + " nodes";
      throw new MpiException(operation, ErrorClass.RANK, reason + Ranks.hint(node, nodes));
    }
  }

  /** Every rank's neighbours ({@code MPI_Graph_get}, {@code MPI_Graphdims_get}). */
  public int[][] adjacency() {
    return Arrays.stream(adjacency).map(int[]::clone).toArray(int[][]::new);
  }

  /** A rank's neighbours ({@code MPI_Graph_neighbors}, {@code MPI_Graph_neighbors_count}). */
  public int[] neighbors(int rank) {
    requireNode("MPI_Graph_neighbors", rank, adjacency.length);
    return adjacency[rank].clone();
  }

  @Override
  public Neighbors sources() {
    return own;
  }

  @Override
  public Neighbors destinations() {
    return own;
  }

  private long[] sortedEdges(boolean reversed) {
    LongStream.Builder edges = LongStream.builder();
    for (long from = 0; from < adjacency.length; from++) {
      for (long to : adjacency[(int) from]) {
        edges.add(reversed ? to << Integer.SIZE | from : from << Integer.SIZE | to);
      }
    }
    return edges.build().sorted().toArray();
  }

  @Override
  public String toString() {
    return "the graph of " + adjacency.length + " nodes";
  }
}
