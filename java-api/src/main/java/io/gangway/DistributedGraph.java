package io.gangway;

import io.gangway.bridge.TopologyCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import org.jspecify.annotations.Nullable;

/**
 * This rank's edges in a directed graph that no rank needs to know in full ({@code
 * MPI_Dist_graph_neighbors}, {@code MPI_Dist_graph_neighbors_count}).
 */
public record DistributedGraph(Neighbors sources, Neighbors destinations) implements Topology {
  static DistributedGraph read(Call call, CommHandle comm) {
    Block in = call.out();
    Block out = call.out();
    Block weighted = call.out();
    call.check(TopologyCalls.degrees(comm.handle, in.address(), out.address(), weighted.address()));
    Side from = new Side(call, in.asInt(), weighted.asInt() != 0);
    Side to = new Side(call, out.asInt(), weighted.asInt() != 0);
    call.check(
        TopologyCalls.neighbors(
            comm.handle,
            from.count(),
            from.ranks().address(),
            from.weightsAddress(),
            to.count(),
            to.ranks().address(),
            to.weightsAddress()));
    return new DistributedGraph(from.neighbors(), to.neighbors());
  }

  /** Room for the library to list the edges in one direction. */
  private record Side(int count, Block ranks, @Nullable Block weights) {
    Side(Call call, int count, boolean weighted) {
      this(
          count,
          call.reserve(count * Integer.BYTES),
          weighted ? call.reserve(count * Integer.BYTES) : null);
    }

    long weightsAddress() {
      return weights == null ? 0 : weights.address();
    }

    Neighbors neighbors() {
      return weights == null
          ? Neighbors.of(ranks.asInts(count))
          : Neighbors.weighted(ranks.asInts(count), weights.asInts(count));
    }
  }
}
