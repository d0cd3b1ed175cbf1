package io.gangway;

import io.gangway.bridge.TopologyCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import java.util.Arrays;

/**
 * This rank's edges in a directed graph that no rank needs to know in full ({@code
 * MPI_Dist_graph_neighbors}, {@code MPI_Dist_graph_neighbors_count}).
 */
public record DistributedGraph(Neighbors sources, Neighbors destinations) implements Topology {
  static DistributedGraph read(Call call, CommHandle comm) {
    Block sources = call.out();
    Block destinations = call.out();
    Block flag =
        call.ask(
            at ->
                TopologyCalls.degrees(comm.handle, sources.address(), destinations.address(), at));
    boolean weighted = flag.asInt() != 0;
    int in = sources.asInt();
    int out = destinations.asInt();
    // Each side has its ranks, and then room for as many weights.
    Block from = call.reserve(2 * in * Integer.BYTES);
    Block to = call.reserve(2 * out * Integer.BYTES);
    long fromWeights = weighted ? from.address() + (long) in * Integer.BYTES : 0;
    long toWeights = weighted ? to.address() + (long) out * Integer.BYTES : 0;
    call.check(
        TopologyCalls.neighbors(
            comm.handle, in, from.address(), fromWeights, out, to.address(), toWeights));
    return new DistributedGraph(side(from, in, weighted), side(to, out, weighted));
  }

  private static Neighbors side(Block room, int count, boolean weighted) {
    int[] weights = Arrays.copyOfRange(room.asInts(2 * count), count, 2 * count);
    int[] ranks = room.asInts(count);
    return weighted ? Neighbors.weighted(ranks, weights) : Neighbors.of(ranks);
  }
}
