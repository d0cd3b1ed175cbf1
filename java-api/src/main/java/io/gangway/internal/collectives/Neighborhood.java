package io.gangway.internal.collectives;

import static io.gangway.internal.collectives.CollectiveCall.NO_ROOT;
import static io.gangway.internal.collectives.CollectiveCall.run;

import io.gangway.ErrorClass;
import io.gangway.Topology;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.PartSizes;
import io.gangway.internal.types.Span;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What {@link CopyingCollectives} does, for the neighbourhood collectives. */
public final class Neighborhood {
  private final CommHandle comm;
  private final Topology topology;
  private final boolean hasSmallRing;

  public Neighborhood(CommHandle comm, Topology topology) {
    this.hasSmallRing = SmallRings.hasSmallRing(topology);
    this.comm = comm;
    this.topology = topology;
  }

  public @Nullable Object allGather(Form form, Span part, Span whole) {
    Collective kind = Collective.NEIGHBOR_ALLGATHER;
    String operation = kind.function(form);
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

  public @Nullable Object allGather(Form form, Span part, Span whole, BlockTable blocks) {
    Collective kind = Collective.NEIGHBOR_ALLGATHERV;
    String operation = kind.function(form);
    blocks.requireFits(operation, topology.sources().size(), whole);
    return run(kind, form, comm, part, part.count, null, whole, 0, blocks, 0, null, NO_ROOT);
  }

  public @Nullable Object allToAll(Form form, Span send, Span receive) {
    Collective kind = Collective.NEIGHBOR_ALLTOALL;
    String operation = kind.function(form);
    int sources = topology.sources().size();
    int destinations = topology.destinations().size();
    long sent = share(operation, send, destinations);
    long each = share(operation, receive, sources);
    requireRoom(operation, topology, sent * send.type.size(), each * receive.type.size());
    if (hasSmallRing && SmallRings.swaps(kind, form)) {
      return allToAll(form, send, equal(sent, destinations), receive, equal(each, sources));
    }
    // Open MPI wants both counts to cover as many bytes, even on a side that has no neighbours.
    long sendCount = destinations == 0 ? sameBytes(each, receive, send) : sent;
    long receiveCount = sources == 0 ? sameBytes(sent, send, receive) : each;
    return run(
        kind, form, comm, send, sendCount, receive, receiveCount, each * sources, null, NO_ROOT);
  }

  public @Nullable Object allToAll(
      Form form, Span send, BlockTable sendBlocks, Span receive, BlockTable blocks) {
    Collective kind = Collective.NEIGHBOR_ALLTOALLV;
    String operation = kind.function(form);
    sendBlocks.requireFits(operation, topology.destinations().size(), send);
    blocks.requireFits(operation, topology.sources().size(), receive);
    BlockTable placed =
        hasSmallRing && SmallRings.swaps(kind, form)
            ? SmallRings.correct(topology, blocks)
            : blocks;
    return run(kind, form, comm, send, 0, sendBlocks, receive, 0, placed, 0, null, NO_ROOT);
  }

  public @Nullable Object allToAll(Form form, Span[] send, Span[] receive) {
    Collective kind = Collective.NEIGHBOR_ALLTOALLW;
    int sources = topology.sources().size();
    Span[] placed =
        receive.length == sources && hasSmallRing && SmallRings.swaps(kind, form)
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

  private static BlockTable equal(long count, int parts) {
    return BlockTable.of(LongStream.range(0, parts).map(part -> count).toArray());
  }

  private static long sameBytes(long count, Span from, Span to) {
    return count * from.type.size() / Math.max(1, to.type.size());
  }

  private static long share(String operation, Span data, int neighbors) {
    return neighbors == 0 ? 0 : PartSizes.equalShare(operation, data, neighbors);
  }
}
