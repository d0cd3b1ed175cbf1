package io.gangway.internal.verify;

import io.gangway.internal.core.Handle;
import io.gangway.internal.judge.Event;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.judge.Touch;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows this rank's one-sided accesses until they complete. Hold the gate. */
final class Windows {
  private final Ledger ledger;

  /** By window and target, the local memory of accesses without a request. */
  private final Map<Handle, Map<Integer, List<Buffers.Loan>>> loans = new HashMap<>();

  Windows(Ledger ledger) {
    this.ledger = ledger;
  }

  void access(Handle window, int target, Touch touch, Span source, Span result, Place place) {
    Context context = ledger.contexts.of(window);
    if (context != null && !touch.runs().isEmpty()) {
      ledger.link.tell(new Event.Accessed(context.id(), context.peers().get(target), touch, place));
    }
    Buffers buffers = ledger.buffers;
    List<Buffers.Loan> checked =
        List.of(buffers.check(source, false, place), buffers.check(result, true, place));
    // Either its request or a synchronisation ends such an access, so its memory is not followed.
    if (!place.function().startsWith("MPI_R")) {
      buffers.keep(checked, null);
      loans
          .computeIfAbsent(window, unused -> new HashMap<>())
          .computeIfAbsent(target, unused -> new ArrayList<>())
          .addAll(checked);
    }
  }

  /** The accesses to a target, or to all for {@link Event#ANY}, have completed. */
  void settle(Handle window, int target, boolean remotely) {
    Map<Integer, List<Buffers.Loan>> byTarget = loans.getOrDefault(window, new HashMap<>());
    for (int each : target == Event.ANY ? List.copyOf(byTarget.keySet()) : List.of(target)) {
      ledger.buffers.end(byTarget.getOrDefault(each, List.of()), true);
      byTarget.remove(each);
    }
    if (byTarget.isEmpty()) {
      loans.remove(window);
    }
    Context context = ledger.contexts.of(window);
    if (context != null) {
      int rank = target == Event.ANY ? target : context.peers().get(target);
      ledger.link.tell(new Event.Settled(context.id(), rank, remotely));
    }
  }

  void group(Handle window, boolean posts, int[] ranks) {
    Context context = ledger.contexts.of(window);
    if (context != null) {
      List<Integer> inWorld = Arrays.stream(ranks).mapToObj(context.peers()::get).toList();
      ledger.link.tell(new Event.Grouped(context.id(), posts, inWorld));
    }
  }
}
