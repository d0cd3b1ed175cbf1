package io.gangway.internal.collectives;

import io.gangway.Cartesian;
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
import java.util.function.IntPredicate;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Corrects the all-to-alls on a grid with a wrapping dimension of length 1 or 2. Both neighbours
 * are then one rank, and what it sends forwards must arrive from behind. MPI 4 settled that, and
 * older code swaps the two parts: Open MPI 4.1 in its non-blocking forms, MPICH 4.0 in its v and w
 * forms. Each form is tried once on this rank alone, which involves no other rank and needs no list
 * of versions.
 *
 * @param order for each part, the place that cancels the library's swap
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes it.
record SmallRings(int[] order) {
  private static final Map<String, Boolean> SWAPS = new ConcurrentHashMap<>();

  /** Null if the grid has no small ring. */
  static @Nullable SmallRings of(Cartesian grid) {
    IntPredicate small = part -> grid.periodic()[part / 2] && grid.dimensions()[part / 2] <= 2;
    int[] order = new int[grid.sources().size()];
    Arrays.setAll(order, part -> small.test(part) ? part ^ 1 : part);
    return Arrays.stream(order).anyMatch(small) ? new SmallRings(order) : null;
  }

  BlockTable correct(BlockTable blocks) {
    return BlockTable.of(
        Arrays.stream(order).mapToLong(blocks::count).toArray(),
        Arrays.stream(order).mapToLong(blocks::displacement).toArray());
  }

  Span[] correct(Span[] parts) {
    return Arrays.stream(order).mapToObj(i -> parts[i]).toArray(Span[]::new);
  }

  /** Whether the library would put the parts of a small ring in the wrong places. */
  static boolean swaps(CollectiveKind kind, Form form) {
    Boolean known = SWAPS.get(kind.function(form));
    return known != null ? known : tryAlone(kind, form);
  }

  /** Only one thread at a time may make a communicator from the self communicator. */
  private static synchronized boolean tryAlone(CollectiveKind kind, Form form) {
    int[] got = new int[2];
    CommHandle ring;
    try (Call call = Call.open("MPI_Cart_create")) {
      long one = call.ints(1);
      LongToIntFunction maker =
          out -> TopologyCalls.createCartesian(Constants.COMM_SELF, 1, one, one, false, out);
      ring = CommFactory.present(call, CommFactory.derive(call, CommHandle.self(), maker));
    }
    try {
      Object started = exchange(new CollectiveRunner(form, ring), kind, Span.of(got));
      if (started instanceof PersistentHandle prepared) {
        Completion.await(prepared.start(), Waiter.FOREVER, false);
        prepared.closeHandle("MPI_Request_free");
      } else if (started instanceof RequestState request) {
        Completion.await(request, Waiter.FOREVER, false);
      }
    } finally {
      ring.closeHandle("MPI_Comm_free");
    }
    SWAPS.put(kind.function(form), got[0] == 1);
    return got[0] == 1;
  }

  private static @Nullable Object exchange(CollectiveRunner ring, CollectiveKind kind, Span in) {
    Span out = Span.of(new int[] {1, 2});
    if (kind == CollectiveKind.NEIGHBOR_ALLTOALLW) {
      Span[] sent = {out.slice(0, 1), out.slice(1, 1)};
      return new TypedExchange(ring, kind)
          .run(sent, 2, new Span[] {in.slice(0, 1), in.slice(1, 1)}, 2);
    }
    BlockTable ones = kind == CollectiveKind.NEIGHBOR_ALLTOALLV ? BlockTable.of(1, 1) : null;
    return ring.run(kind, out, 1, ones, in, 1, ones, null, CollectiveRunner.NO_ROOT);
  }
}
