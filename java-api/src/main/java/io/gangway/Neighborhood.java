package io.gangway;

import static io.gangway.CollectiveCall.NO_ROOT;
import static io.gangway.CollectiveCall.run;

import io.gangway.internal.Errors;
import org.jspecify.annotations.Nullable;

/** What {@link Movements} does, for the neighbourhood collectives. */
final class Neighborhood {
  private Neighborhood() {}

  static @Nullable Object allGather(Form form, Communicator comm, Data part, Data whole) {
    Collective kind = Collective.NEIGHBOR_ALLGATHER;
    String operation = kind.function(form);
    int sources = topology(operation, comm).sources().size();
    long each = share(operation, whole, sources);
    return run(kind, form, comm, part, part.count, whole, each, each * sources, null, NO_ROOT);
  }

  static @Nullable Object allGather(
      Form form, Communicator comm, Data part, Data whole, Blocks blocks) {
    Collective kind = Collective.NEIGHBOR_ALLGATHERV;
    String operation = kind.function(form);
    blocks.requireFits(operation, topology(operation, comm).sources().size(), whole);
    return run(kind, form, comm, part, part.count, null, whole, 0, blocks, 0, null, NO_ROOT);
  }

  static @Nullable Object allToAll(Form form, Communicator comm, Data send, Data receive) {
    Collective kind = Collective.NEIGHBOR_ALLTOALL;
    String operation = kind.function(form);
    Topology topology = topology(operation, comm);
    int sources = topology.sources().size();
    long sent = share(operation, send, topology.destinations().size());
    long each = share(operation, receive, sources);
    return run(kind, form, comm, send, sent, receive, each, each * sources, null, NO_ROOT);
  }

  static @Nullable Object allToAll(
      Form form, Communicator comm, Data send, Blocks sendBlocks, Data receive, Blocks blocks) {
    Collective kind = Collective.NEIGHBOR_ALLTOALLV;
    String operation = kind.function(form);
    Topology topology = topology(operation, comm);
    sendBlocks.requireFits(operation, topology.destinations().size(), send);
    blocks.requireFits(operation, topology.sources().size(), receive);
    return run(kind, form, comm, send, 0, sendBlocks, receive, 0, blocks, 0, null, NO_ROOT);
  }

  private static long share(String operation, Data data, int neighbors) {
    return neighbors == 0 ? 0 : Parts.equalShare(operation, data, neighbors);
  }

  private static Topology topology(String operation, Communicator comm) {
    // Without the gate this may miss a topology that is known, but never sees half of one.
    Topology topology = comm.knownTopology;
    if (topology == null) {
      comm.live(operation);
      topology =
          comm.topology()
              .orElseThrow(
                  () ->
                      Errors.refuse(
                          operation,
                          ErrorClass.TOPOLOGY,
                          comm
                              + " has no neighbours; use one that createCartesian, createGraph or createDistributedGraph returns"));
    }
    if (topology instanceof Graph graph && !graph.symmetric) {
      throw Errors.refuse(
          operation,
          ErrorClass.TOPOLOGY,
          "some edge of "
              + graph
              + " lacks its reverse; use createDistributedGraph for one-way edges");
    }
    return topology;
  }
}
