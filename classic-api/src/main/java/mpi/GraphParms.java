package mpi;

import java.util.Arrays;

/** A graph, in the form that {@link Intracomm#createGraph} takes. */
public final class GraphParms {
  private final int[] ends;
  private final int[] targets;

  GraphParms(int[][] adjacency) {
    ends = Arrays.stream(adjacency).mapToInt(row -> row.length).toArray();
    Arrays.parallelPrefix(ends, Integer::sum);
    targets = Arrays.stream(adjacency).flatMapToInt(Arrays::stream).toArray();
  }

  /** Returns the number of nodes. */
  public int getIndexCount() {
    return ends.length;
  }

  /** Returns the number of edges of the nodes up to and including {@code i}. */
  public int getIndex(int i) {
    return ends[i];
  }

  /** Returns the number of edges. */
  public int getEdgeCount() {
    return targets.length;
  }

  /** Returns the node that edge {@code i} leads to. */
  public int getEdge(int i) {
    return targets[i];
  }
}
