package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.NO_ROOT;
import static io.gangway.internal.collectives.CollectiveCall.run;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Graph;
import io.gangway.Topology;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.PartSizes;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What {@link CopyingCollectives} does, for the neighbourhood collectives. */
public final class Neighborhood {
  private Neighborhood() {}

  public static @Nullable Object allGather(Form form, Communicator comm, Data part, Data whole) {
    Collective kind = Collective.NEIGHBOR_ALLGATHER;
    String operation = kind.function(form);
    Topology topology = topology(operation, comm);
    int sources = topology.sources().size();
    long each = share(operation, whole, sources);
    requireRoom(operation, topology, part.bytes, each * whole.type.size());
    // Open MPI does nothing at all if either count is 0, even one that no neighbour makes use of.
    long sendCount = topology.destinations().size() == 0 ? 1 : part.count;
    return run(
        kind,
        form,
        comm,
        part,
        sendCount,
        whole,
        sources == 0 ? 1 : each,
        each * sources,
        null,
        NO_ROOT);
  }

  public static @Nullable Object allGather(
      Form form, Communicator comm, Data part, Data whole, Blocks blocks) {
    Collective kind = Collective.NEIGHBOR_ALLGATHERV;
    String operation = kind.function(form);
    blocks.requireFits(operation, topology(operation, comm).sources().size(), whole);
    return run(kind, form, comm, part, part.count, null, whole, 0, blocks, 0, null, NO_ROOT);
  }

  public static @Nullable Object allToAll(Form form, Communicator comm, Data send, Data receive) {
    Collective kind = Collective.NEIGHBOR_ALLTOALL;
    String operation = kind.function(form);
    Topology topology = topology(operation, comm);
    int sources = topology.sources().size();
    int destinations = topology.destinations().size();
    long sent = share(operation, send, destinations);
    long each = share(operation, receive, sources);
    requireRoom(operation, topology, sent * send.type.size(), each * receive.type.size());
    if (SmallRings.needCorrection(topology, kind, form)) {
      return allToAll(form, comm, send, equal(sent, destinations), receive, equal(each, sources));
    }
    // Open MPI wants both counts to cover as many bytes, even on a side that has no neighbours.
    long sendCount = destinations == 0 ? sameBytes(each, receive, send) : sent;
    long receiveCount = sources == 0 ? sameBytes(sent, send, receive) : each;
    return run(
        kind, form, comm, send, sendCount, receive, receiveCount, each * sources, null, NO_ROOT);
  }

  public static @Nullable Object allToAll(
      Form form, Communicator comm, Data send, Blocks sendBlocks, Data receive, Blocks blocks) {
    Collective kind = Collective.NEIGHBOR_ALLTOALLV;
    String operation = kind.function(form);
    Topology topology = topology(operation, comm);
    sendBlocks.requireFits(operation, topology.destinations().size(), send);
    blocks.requireFits(operation, topology.sources().size(), receive);
    Blocks placed =
        SmallRings.needCorrection(topology, kind, form)
            ? SmallRings.correct(topology, blocks)
            : blocks;
    return run(kind, form, comm, send, 0, sendBlocks, receive, 0, placed, 0, null, NO_ROOT);
  }

  public static @Nullable Object allToAll(Form form, Communicator comm, Data[] send, Data[] receive) {
    Collective kind = Collective.NEIGHBOR_ALLTOALLW;
    Topology topology = topology(kind.function(form), comm);
    int sources = topology.sources().size();
    Data[] placed =
        receive.length == sources && SmallRings.needCorrection(topology, kind, form)
            ? SmallRings.correct(topology, receive)
            : receive;
    return TypedExchange.run(
        kind,
        form,
        comm,
        Objects.requireNonNull(send),
        topology.destinations().size(),
        placed,
        sources);
  }

  /** All parts must be alike, and Open MPI would write a longer one past the end of the data. */
  private static void requireRoom(String operation, Topology topology, long sent, long room) {
    if (sent > room && topology.sources().size() > 0 && topology.destinations().size() > 0) {
      throw Errors.refuse(
          operation,
          ErrorClass.COUNT,
          "this rank sends parts of "
              + sent
              + " bytes, but has room for parts of "
              + room
              + ": parts of different sizes need Blocks");
    }
  }

  private static Blocks equal(long count, int parts) {
    return Blocks.of(LongStream.range(0, parts).map(part -> count).toArray());
  }

  private static long sameBytes(long count, Data from, Data to) {
    return count * from.type.size() / Math.max(1, to.type.size());
  }

  private static long share(String operation, Data data, int neighbors) {
    return neighbors == 0 ? 0 : PartSizes.equalShare(operation, data, neighbors);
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
