package io.gangway.internal.collectives;

import io.gangway.Cartesian;
import io.gangway.Topology;
import io.gangway.bridge.Constants;
import io.gangway.bridge.TopologyCalls;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.types.Span;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Corrects the all-to-alls on a grid with a wrapping dimension of length 1 or 2. Both neighbours
 * are then one rank, and what it sends forwards must arrive from behind. MPI 4 settled that, and
 * older code swaps the two parts: Open MPI 4.1 in its non-blocking forms, MPICH 4.0 in its v and w
 * forms. Each form is tried once on this rank alone, which involves no other rank and needs no list
 * of versions.
 */
final class SmallRings {
  private static final Map<String, Boolean> SWAPS = new ConcurrentHashMap<>();

  private SmallRings() {}

  /** The same blocks, in the order that cancels the library's swaps. */
  static BlockTable correct(Topology grid, BlockTable blocks) {
    int[] order = order(grid);
    return BlockTable.of(
        Arrays.stream(order).mapToLong(blocks::count).toArray(),
        Arrays.stream(order).mapToLong(blocks::displacement).toArray());
  }

  /** The same parts, in the order that cancels the library's swaps. */
  static Span[] correct(Topology grid, Span[] parts) {
    return Arrays.stream(order(grid)).mapToObj(i -> parts[i]).toArray(Span[]::new);
  }

  private static int[] order(Topology topology) {
    Cartesian grid = (Cartesian) topology;
    return IntStream.range(0, grid.sources().size())
        .map(i -> isSmallRing(grid, i / 2) ? i ^ 1 : i)
        .toArray();
  }

  /** Whether the library would put the parts of a small ring in the wrong places. */
  static boolean swaps(Collective kind, Form form) {
    String function = kind.function(form);
    Boolean known = SWAPS.get(function);
    if (known == null) {
      // Only one thread at a time may make a communicator from the self communicator.
      synchronized (SmallRings.class) {
        known = tryAlone(kind, form);
      }
      SWAPS.put(function, known);
    }
    return known;
  }

  private static boolean tryAlone(Collective kind, Form form) {
    int[] got = new int[2];
    CommHandle ring;
    try (Call call = Call.open("MPI_Cart_create")) {
      long one = call.ints(1);
      ring =
          CommFactory.deriveForAll(
              call,
              CommHandle.self(),
              out -> TopologyCalls.createCartesian(Constants.COMM_SELF, 1, one, one, false, out));
    }
    try {
      Object started = exchange(kind, form, ring, Span.of(new int[] {1, 2}), Span.of(got));
      if (started instanceof PersistentHandle prepared) {
        Completion.await(prepared.start(), Waiter.FOREVER, false);
        prepared.closeHandle("MPI_Request_free");
      } else if (started instanceof RequestState request) {
        Completion.await(request, Waiter.FOREVER, false);
      }
    } finally {
      ring.closeHandle("MPI_Comm_free");
    }
    return got[0] == 1;
  }

  private static @Nullable Object exchange(
      Collective kind, Form form, CommHandle ring, Span send, Span receive) {
    if (kind == Collective.NEIGHBOR_ALLTOALLW) {
      Span[] out = {send.slice(0, 1), send.slice(1, 1)};
      Span[] in = {receive.slice(0, 1), receive.slice(1, 1)};
      return TypedExchange.run(kind, form, ring, out, 2, in, 2);
    }
    BlockTable ones = kind == Collective.NEIGHBOR_ALLTOALLV ? BlockTable.of(1, 1) : null;
    return CollectiveCall.run(
        kind, form, ring, send, 1, ones, receive, 1, ones, 2, null, CollectiveCall.NO_ROOT);
  }

  /** Whether a rank's two neighbours in this dimension are one and the same rank. */
  private static boolean isSmallRing(Cartesian grid, int dimension) {
    return grid.periodic()[dimension] && grid.dimensions()[dimension] <= 2;
  }

  static boolean hasSmallRing(Topology topology) {
    return topology instanceof Cartesian grid
        && IntStream.range(0, grid.sources().size() / 2).anyMatch(i -> isSmallRing(grid, i));
  }
}
