package io.gangway.internal.collectives;

import io.gangway.Blocks;
import io.gangway.Cartesian;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.Topology;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Waiter;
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
public final class SmallRings {
  private static final Map<String, Boolean> SWAPS = new ConcurrentHashMap<>();

  private SmallRings() {}

  /** Whether the library would put some of this topology's parts in the wrong place. */
  public static boolean needCorrection(Topology topology, Collective kind, Form form) {
    return topology instanceof Cartesian grid && grid.hasSmallRing && swaps(kind, form);
  }

  /** The same blocks, in the order that cancels the library's swaps. */
  public static Blocks correct(Topology grid, Blocks blocks) {
    int[] order = order(grid);
    return Blocks.of(
        Arrays.stream(order).mapToLong(blocks::count).toArray(),
        Arrays.stream(order).mapToLong(blocks::displacement).toArray());
  }

  /** The same parts, in the order that cancels the library's swaps. */
  public static Data[] correct(Topology grid, Data[] parts) {
    return Arrays.stream(order(grid)).mapToObj(i -> parts[i]).toArray(Data[]::new);
  }

  private static int[] order(Topology topology) {
    Cartesian grid = (Cartesian) topology;
    return IntStream.range(0, grid.sources().size())
        .map(i -> grid.isSmallRing(i / 2) ? i ^ 1 : i)
        .toArray();
  }

  private static boolean swaps(Collective kind, Form form) {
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
    Communicator self = Mpi.current().orElseThrow().self();
    try (Communicator ring =
        self.createCartesian(new int[] {1}, new boolean[] {true}, false).orElseThrow()) {
      Object started = exchange(kind, form, ring, Data.of(new int[] {1, 2}), Data.of(got));
      if (started instanceof PersistentRequest prepared) {
        try (prepared) {
          Completion.await(prepared.start(), Waiter.FOREVER, false);
        }
      } else if (started instanceof Request request) {
        Completion.await(request, Waiter.FOREVER, false);
      }
    }
    return got[0] == 1;
  }

  private static @Nullable Object exchange(
      Collective kind, Form form, Communicator ring, Data send, Data receive) {
    if (kind == Collective.NEIGHBOR_ALLTOALLW) {
      Data[] out = {send.slice(0, 1), send.slice(1, 1)};
      Data[] in = {receive.slice(0, 1), receive.slice(1, 1)};
      return TypedExchange.run(kind, form, ring, out, 2, in, 2);
    }
    Blocks ones = kind == Collective.NEIGHBOR_ALLTOALLV ? Blocks.of(1, 1) : null;
    return CollectiveCall.run(
        kind, form, ring, send, 1, ones, receive, 1, ones, 2, null, CollectiveCall.NO_ROOT);
  }
}
