package io.gangway.internal.verify;

import io.gangway.internal.judge.Event;
import io.gangway.internal.judge.Event.Envelope;
import io.gangway.internal.judge.Event.Need;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.judge.Event.Role;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A send, receive, probe or collective of this rank's. Guarded by the {@link Ledger}. */
final class Operation {
  final Role role;
  final Place place;

  /** Null if the judge does not know the communicator. */
  final @Nullable Context context;

  final List<Buffers.Loan> loans = new ArrayList<>();
  Envelope envelope = new Envelope(0, Event.ANY, Event.ANY);

  /** What the judge knows it as, or a collective's round. */
  long id;

  /** Where a receive puts its message. */
  @Nullable Span room;

  /** What the program must wait for the judge's word on before it goes on, if anything. */
  @Nullable Envelope toConfirm;

  /** Whether its message was too long, so that only the verdict is to come. */
  boolean truncated;

  Operation(Role role, Place place, @Nullable Context context) {
    this.role = role;
    this.place = place;
    this.context = context;
  }

  /** What a wait for this needs, or null if the judge cannot tell. */
  @Nullable Need need() {
    if (context == null) {
      return role == Role.FINISH ? new Need(role, 0, envelope, List.of(), place) : null;
    }
    List<Integer> suppliers =
        role == Role.COLLECTIVE
            ? context.members()
            : envelope.peer() == Event.ANY ? context.peers() : List.of();
    return new Need(role, id, envelope, suppliers, place);
  }
}
