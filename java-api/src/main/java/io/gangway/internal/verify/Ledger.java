package io.gangway.internal.verify;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.judge.Event;
import io.gangway.internal.judge.Event.Envelope;
import io.gangway.internal.judge.Event.Need;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.judge.Event.Role;
import io.gangway.internal.judge.Link;
import io.gangway.internal.report.Amount;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * This rank's operations, from their start until the program has seen their end, and what the judge
 * is told of them. Its lock may be taken under the gate, and never the other way round.
 */
final class Ledger {
  /**
   * The first messages of each line are judged before the program goes on. Later ones are judged
   * beside it, within some milliseconds, since a round trip takes much longer than a message.
   */
  private static final int CONFIRMED_PER_LINE = 8;

  // A program may drop its sends. Beyond these limits the oldest that have ended are forgotten.
  private static final int MOST_DROPPED = 1024;
  private static final long MOST_DROPPED_BYTES = 64 << 20;

  private static final int LISTED = 20;

  final Link link;
  final Contexts contexts = new Contexts();
  final Buffers buffers;

  private final Map<RequestState, Operation> open = new LinkedHashMap<>();

  /** The messages that a probe has claimed and no receive has been started for. */
  private final Map<Object, Operation> claimed = new LinkedHashMap<>();

  private final Set<RequestState> dropped = new LinkedHashSet<>();
  private final Map<String, Integer> callsByLine = new HashMap<>();
  private final Amounts amounts = new Amounts();
  private long droppedBytes;
  private long ids;

  /** Hold the gate. */
  Ledger(Link link, int rank) {
    this.link = link;
    buffers = new Buffers(rank, link);
  }

  /** Begins an operation with a valid peer and tag. A probe has no data. */
  synchronized Operation post(
      Role role, Place place, @Nullable Handle comm, int peer, int tag, @Nullable Span data) {
    Context context = contexts.of(comm);
    Operation operation = new Operation(role, place, context);
    operation.room = role == Role.RECEIVE ? data : null;
    if (context != null) {
      operation.id = ++ids;
      operation.envelope = context.envelope(peer, tag);
      Amount amount = data == null ? Amount.NOTHING : amounts.of(data.type, data.bytes);
      link.tell(new Event.Posted(operation.id, role, operation.envelope, amount, place));
      if (role == Role.SEND && isNew(place)) {
        link.flush();
      }
    }
    return operation;
  }

  private boolean isNew(Place place) {
    int calls = callsByLine.getOrDefault(place.site(), 0);
    if (calls < CONFIRMED_PER_LINE) {
      callsByLine.put(place.site(), calls + 1);
    }
    return calls < CONFIRMED_PER_LINE;
  }

  /** Ends an operation. A receive has succeeded if there is a status, and others unless failed. */
  synchronized void end(Operation operation, @Nullable Status got, @Nullable Throwable failure) {
    Context context = operation.context;
    Span room = operation.room;
    if (context == null || operation.role == Role.COLLECTIVE) {
      return;
    }
    if (room != null && got != null && got.source() >= 0) {
      Envelope message = context.envelope(got.source(), got.tag());
      Amount amount = amounts.of(room.type, got.byteSize());
      link.tell(new Event.Received(operation.id, message.peer(), message.tag(), amount));
      operation.toConfirm = isNew(operation.place) ? message : null;
    } else if (room != null
        && failure instanceof MpiException known
        && known.errorClass() == ErrorClass.TRUNCATE) {
      link.tell(new Event.Truncated(operation.id));
      link.flush();
      operation.truncated = true;
      operation.toConfirm = operation.envelope;
    } else if (operation.role != Role.SEND || failure != null) {
      link.tell(new Event.Withdrawn(operation.id));
    }
    operation.room = null;
  }

  synchronized void open(RequestState request, Operation operation) {
    buffers.keep(operation.loans, request);
    open.put(request, operation);
  }

  synchronized void claim(Object message, Operation operation) {
    claimed.put(message, operation);
  }

  synchronized @Nullable Operation takeClaim(Object message) {
    return claimed.remove(message);
  }

  synchronized List<Long> claimIds() {
    return claimed.values().stream().map(claim -> claim.id).toList();
  }

  synchronized boolean knows(RequestState request) {
    return open.containsKey(request);
  }

  /** The library has ended a request. */
  synchronized void finished(RequestState request) {
    Operation operation = open.get(request);
    if (operation == null) {
      return;
    }
    boolean moved = request.failure() == null && !request.isCancelled();
    end(operation, moved ? request.status() : null, request.failure());
    boolean seen = request.hasFuture() || request.follower != null;
    if (seen || request.freed || request.isCancelled()) {
      forget(request, seen);
    } else if (operation.role == Role.SEND) {
      dropped.add(request);
      droppedBytes += request.bytes;
      while (dropped.size() > MOST_DROPPED
          || (droppedBytes > MOST_DROPPED_BYTES && dropped.size() > 2)) {
        forget(dropped.iterator().next(), false);
      }
    }
  }

  /** Drops a request, whose end the program may have seen. Returns its operation, if it had one. */
  synchronized @Nullable Operation forget(RequestState request, boolean seen) {
    Operation operation = open.get(request);
    if (operation != null) {
      buffers.end(operation.loans, seen);
      open.remove(request);
      droppedBytes -= dropped.remove(request) ? request.bytes : 0;
    }
    return operation;
  }

  /** Adds what an unfinished request needs, and returns false if the judge cannot tell. */
  synchronized boolean addNeeds(RequestState request, List<Need> needs) {
    if (!request.parts().isEmpty()) {
      return request.parts().stream().allMatch(part -> part.isDone() || addNeeds(part, needs));
    }
    Operation operation = open.get(request);
    Context context = contexts.of(request.communicator);
    Need need = operation == null ? null : operation.need();
    if (operation == null && context != null && request.kind == RequestState.Kind.SEND) {
      // It carries on a string's or object's send, which the program was told had ended.
      Envelope envelope = context.envelope(request.peer, request.tag);
      need = new Need(Role.SEND, 0, envelope, List.of(), new Place("MPI_Ssend", ""));
    }
    return need != null && needs.add(need);
  }

  /** The unfinished requests whose futures may wake the program. */
  synchronized List<RequestState> withFutures() {
    return open.keySet().stream().filter(RequestState::hasFuture).toList();
  }

  /** Whether a receive that is being cancelled has not ended. */
  synchronized boolean isCancelling() {
    return open.keySet().stream().anyMatch(request -> request.cancelAsked && !request.isDone());
  }

  /** The receives and collectives whose results the program has never asked for. */
  synchronized List<Place> unawaited() {
    List<Place> places = new ArrayList<>();
    claimed.values().forEach(operation -> places.add(operation.place));
    open.forEach(
        (request, operation) -> {
          if (operation.role != Role.SEND
              && !(request.isWatched() || request.freed || request.cancelAsked)) {
            places.add(operation.place);
          }
        });
    return places.subList(0, Math.min(LISTED, places.size()));
  }
}
