package io.gangway.bridge;

/** Cartesian, graph and distributed-graph topologies ({@code topologies.c}). */
public final class TopologyCalls {
  private TopologyCalls() {}

  /** {@code MPI_Topo_test}. */
  public static native int kind(long comm, long kind);

  /** {@code MPI_Dims_create}. */
  public static native int balance(int ranks, int count, long dimensions);

  /** {@code MPI_Cart_create}. */
  public static native int createCartesian(
      long comm, int count, long dimensions, long periodic, boolean reorder, long result);

  /** {@code MPI_Cart_map}. */
  public static native int mapCartesian(
      long comm, int count, long dimensions, long periodic, long rank);

  /** {@code MPI_Cart_sub}. */
  public static native int subgrid(long comm, long keep, long result);

  /** {@code MPI_Cartdim_get}. */
  public static native int cartesianSize(long comm, long count);

  /** {@code MPI_Cart_get}. */
  public static native int cartesian(
      long comm, int count, long dimensions, long periodic, long coordinates);

  /** {@code MPI_Graph_create}. */
  public static native int createGraph(
      long comm, int nodes, long index, long edges, boolean reorder, long result);

  /** {@code MPI_Graph_map}. */
  public static native int mapGraph(long comm, int nodes, long index, long edges, long rank);

  /** {@code MPI_Graphdims_get}. */
  public static native int graphSize(long comm, long nodes, long edges);

  /** {@code MPI_Graph_get}. */
  public static native int graph(long comm, int nodeCount, int edgeCount, long index, long edges);

  /** {@code MPI_Dist_graph_create_adjacent}. */
  public static native int createAdjacent(
      long comm,
      int in,
      long sources,
      long sourceWeights,
      int out,
      long destinations,
      long destinationWeights,
      long info,
      boolean reorder,
      long result);

  /** {@code MPI_Dist_graph_create}. */
  public static native int createFromEdges(
      long comm,
      int count,
      long sources,
      long degrees,
      long destinations,
      long weights,
      long info,
      boolean reorder,
      long result);

  /** {@code MPI_Dist_graph_neighbors_count}. */
  public static native int degrees(long comm, long in, long out, long weighted);

  /** {@code MPI_Dist_graph_neighbors}. */
  public static native int neighbors(
      long comm,
      int in,
      long sources,
      long sourceWeights,
      int out,
      long destinations,
      long destinationWeights);
}
