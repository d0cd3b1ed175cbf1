package io.gangway.internal.collectives;

import io.gangway.DistributedGraph;
import io.gangway.Neighbors;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.types.Span;
import java.util.Arrays;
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

  /** This rank's edges, out of all ranks' edges that have been checked. */
  public static DistributedGraph ownEdges(CommHandle comm, int[] from, Neighbors to) {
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
    CommCollectives blocking = new CommCollectives(Form.BLOCKING, comm);
    blocking.allToAll(Span.of(sent), Span.of(coming));
    int[] edges = new int[Arrays.stream(coming).sum()];
    int[] all = Arrays.stream(letters).flatMapToInt(Arrays::stream).toArray();
    blocking.allToAll(Span.of(all), BlockTable.of(sent), Span.of(edges), BlockTable.of(coming));
    boolean weighted = to.weights().isPresent();
    return new DistributedGraph(
        otherEnds(edges, 1, comm.rank(), weighted), otherEnds(edges, 0, comm.rank(), weighted));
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
