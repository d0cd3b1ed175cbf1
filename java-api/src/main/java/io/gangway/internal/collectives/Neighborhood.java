package io.gangway.internal.collectives;

import io.gangway.Cartesian;
import io.gangway.ErrorClass;
import io.gangway.Topology;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.PartSizes;
import io.gangway.internal.types.Span;
import org.jspecify.annotations.Nullable;

/** What {@link CommCollectives} does, for the neighbourhood collectives. */
public final class Neighborhood extends CollectiveRunner {
  private final int sources;
  private final int destinations;
  private final @Nullable SmallRings rings;

  public Neighborhood(Form form, CommHandle comm, Topology topology) {
    super(form, comm);
    sources = topology.sources().size();
    destinations = topology.destinations().size();
    rings = topology instanceof Cartesian grid ? SmallRings.of(grid) : null;
  }

  public @Nullable Object allGather(Span part, Span whole) {
    CollectiveKind kind = CollectiveKind.NEIGHBOR_ALLGATHER;
    long each = share(kind, whole, sources);
    requireRoom(kind, part.bytes, each * whole.type.size());
    // Open MPI does nothing at all if either count is 0, even one that no neighbour makes use of.
    long sent = destinations == 0 ? 1 : part.count;
    return run(kind, part, sent, null, whole, sources == 0 ? 1 : each, null, null, NO_ROOT);
  }

  public @Nullable Object allGather(Span part, Span whole, BlockTable blocks) {
    CollectiveKind kind = CollectiveKind.NEIGHBOR_ALLGATHERV;
    blocks.requireFits(kind.function(form), sources, whole);
    return run(kind, part, part.count, null, whole, 0, blocks, null, NO_ROOT);
  }

  public @Nullable Object allToAll(Span send, Span receive) {
    CollectiveKind kind = CollectiveKind.NEIGHBOR_ALLTOALL;
    long sent = share(kind, send, destinations);
    long each = share(kind, receive, sources);
    requireRoom(kind, sent * send.type.size(), each * receive.type.size());
    if (rings != null && SmallRings.swaps(kind, form)) {
      BlockTable sendBlocks = BlockTable.equal(sent, destinations);
      return allToAll(send, sendBlocks, receive, BlockTable.equal(each, sources));
    }
    // Open MPI wants both counts to cover as many bytes, even on a side that has no neighbours.
    long sendCount = destinations == 0 ? sameBytes(each, receive, send) : sent;
    long receiveCount = sources == 0 ? sameBytes(sent, send, receive) : each;
    return run(kind, send, sendCount, null, receive, receiveCount, null, null, NO_ROOT);
  }

  public @Nullable Object allToAll(Span send, BlockTable sent, Span receive, BlockTable received) {
    CollectiveKind kind = CollectiveKind.NEIGHBOR_ALLTOALLV;
    sent.requireFits(kind.function(form), destinations, send);
    received.requireFits(kind.function(form), sources, receive);
    BlockTable placed =
        rings != null && SmallRings.swaps(kind, form) ? rings.correct(received) : received;
    return run(kind, send, 0, sent, receive, 0, placed, null, NO_ROOT);
  }

  public @Nullable Object allToAll(Span[] send, Span[] receive) {
    CollectiveKind kind = CollectiveKind.NEIGHBOR_ALLTOALLW;
    Span[] placed =
        rings != null && receive.length == sources && SmallRings.swaps(kind, form)
            ? rings.correct(receive)
            : receive;
    return new TypedExchange(this, kind).run(send, destinations, placed, sources);
  }

  /** All parts must be alike, and Open MPI would write a longer one past the end of the data. */
  private void requireRoom(CollectiveKind kind, long sent, long room) {
    if (sent > room && sources > 0 && destinations > 0) {
      String sizes =
          "this rank sends parts of " + sent + " bytes, but has room for parts of " + room;
      throw Errors.refuse(
          kind.function(form), ErrorClass.COUNT, sizes + ": parts of different sizes need Blocks");
    }
  }

  private static long sameBytes(long count, Span from, Span to) {
    return count * from.type.size() / Math.max(1, to.type.size());
  }

  private long share(CollectiveKind kind, Span data, int neighbors) {
    return neighbors == 0 ? 0 : PartSizes.equalShare(kind.function(form), data, neighbors);
  }
}
