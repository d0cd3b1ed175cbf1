package io.gangway.internal.collectives;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Library;
import io.gangway.Neighbors;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * {@code MPI_Dist_graph_create} for MVAPICH 4, in which a rank that names one of its own edges
 * waits for ever. The ranks tell both ends about each edge, and then give their own edges to the
 * library.
 */
public final class EdgeExchange {
  /** An edge travels as its start, its end and its weight. */
  private static final int FIELDS = 3;

  private EdgeExchange() {}

  public static boolean isNeeded() {
    Library library = Library.load();
    return library.name().equals("MVAPICH") && library.version().startsWith("4.");
  }

  /** Makes the graph from edges that have been checked. */
  public static Communicator create(
      Communicator comm, int[] from, Neighbors to, boolean reorder, Map<String, String> hints) {
    int[] ends = to.ranks();
    int[] weights = to.weights().orElse(new int[from.length]);
    IntStream.Builder[] mail = new IntStream.Builder[comm.size()];
    Arrays.setAll(mail, rank -> IntStream.builder());
    for (int i = 0; i < from.length; i++) {
      mail[from[i]].add(from[i]).add(ends[i]).add(weights[i]);
      if (ends[i] != from[i]) {
        mail[ends[i]].add(from[i]).add(ends[i]).add(weights[i]);
      }
    }
    int[][] letters = Arrays.stream(mail).map(one -> one.build().toArray()).toArray(int[][]::new);
    int[] sent = Arrays.stream(letters).mapToInt(letter -> letter.length).toArray();
    int[] coming = new int[sent.length];
    comm.allToAll(Data.of(sent), Data.of(coming));
    int[] edges = new int[Arrays.stream(coming).sum()];
    int[] all = Arrays.stream(letters).flatMapToInt(Arrays::stream).toArray();
    comm.allToAll(Data.of(all), Blocks.of(sent), Data.of(edges), Blocks.of(coming));
    boolean weighted = to.weights().isPresent();
    return comm.createDistributedGraph(
        otherEnds(edges, 1, comm.rank(), weighted),
        otherEnds(edges, 0, comm.rank(), weighted),
        reorder,
        hints);
  }

  /** The far ends of the edges that have this rank as their start (field 0) or end (field 1). */
  private static Neighbors otherEnds(int[] edges, int field, int rank, boolean weighted) {
    int[] own =
        IntStream.iterate(0, at -> at < edges.length, at -> at + FIELDS)
            .filter(at -> edges[at + field] == rank)
            .toArray();
    int[] ranks = Arrays.stream(own).map(at -> edges[at + 1 - field]).toArray();
    return weighted
        ? Neighbors.weighted(ranks, Arrays.stream(own).map(at -> edges[at + 2]).toArray())
        : Neighbors.of(ranks);
  }
}
