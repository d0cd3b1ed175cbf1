package io.gangway;

/**
 * How a communicator's ranks are linked, as this rank sees it ({@code MPI_Topo_test}). It is an
 * immutable description, whose methods make no MPI call.
 */
public sealed interface Topology permits Cartesian, Graph, DistributedGraph {
  /** The ranks that a neighbourhood collective receives from, in the order of their parts. */
  Neighbors sources();

  /** The ranks that a neighbourhood collective sends to, in the order of their parts. */
  Neighbors destinations();
}
