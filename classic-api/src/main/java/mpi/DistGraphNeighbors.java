package mpi;

import io.gangway.DistributedGraph;

/** The edges into and out of one rank of a distributed graph. Without weights, each weight is 0. */
public final class DistGraphNeighbors {
  private final int[] from;
  private final int[] to;
  private final int[] fromWeights;
  private final int[] toWeights;
  private final boolean weighted;

  DistGraphNeighbors(DistributedGraph graph) {
    from = graph.sources().ranks();
    to = graph.destinations().ranks();
    fromWeights = graph.sources().weights().orElse(new int[from.length]);
    toWeights = graph.destinations().weights().orElse(new int[to.length]);
    weighted = graph.sources().weights().isPresent();
  }

  /** Returns the number of edges that come in. */
  public int getInDegree() {
    return from.length;
  }

  /** Returns the number of edges that go out. */
  public int getOutDegree() {
    return to.length;
  }

  /** Tells whether the graph was made with weights. */
  public boolean isWeighted() {
    return weighted;
  }

  /** Returns the rank that incoming edge {@code i} starts at. */
  public int getSource(int i) {
    return from[i];
  }

  /** Returns the weight of incoming edge {@code i}. */
  public int getSourceWeight(int i) {
    return fromWeights[i];
  }

  /** Returns the rank that outgoing edge {@code i} leads to. */
  public int getDestination(int i) {
    return to[i];
  }

  /** Returns the weight of outgoing edge {@code i}. */
  public int getDestinationWeight(int i) {
    return toWeights[i];
  }
}
