package io.gangway.internal.judge;

import io.gangway.internal.judge.Event.Finished;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.judge.Mistake.Side;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Hands each event to the part that judges it, and passes on the first mistake. One rank's events
 * come in order, but those of different ranks may overtake each other by any time.
 */
final class Judge implements Verdicts {
  private final int ranks;
  private final Verdicts out;
  private final Messages messages;
  private final Rounds rounds = new Rounds(this);
  private final Deadlocks deadlocks;
  private final Map<Long, Accesses> windows = new HashMap<>();
  private final Map<Integer, Finished> finished = new TreeMap<>();
  private boolean convicted;
  private boolean resigned;

  Judge(int ranks, Verdicts out) {
    this.ranks = ranks;
    this.out = out;
    messages = new Messages(ranks, this);
    deadlocks = new Deadlocks(messages, rounds);
  }

  synchronized void take(int rank, Event event) {
    deadlocks.wake(rank);
    if (event instanceof Event.Found found) {
      convict(found.mistake());
    } else if (!convicted && !resigned) {
      judge(rank, event);
    }
  }

  private void judge(int rank, Event event) {
    if (event instanceof Event.Posted posted) {
      messages.post(rank, posted);
    } else if (event instanceof Event.Received received) {
      messages.receive(rank, received);
    } else if (event instanceof Event.Withdrawn withdrawn) {
      messages.withdraw(rank, withdrawn.id());
    } else if (event instanceof Event.Truncated truncated) {
      messages.truncate(rank, truncated.id());
    } else if (event instanceof Event.Asked asked) {
      messages.ask(rank, asked);
    } else if (event instanceof Event.Joined joined) {
      join(rank, joined);
    } else if (event instanceof Event.Exposed exposed) {
      window(exposed.context()).expose(rank, exposed);
    } else if (event instanceof Event.Accessed accessed) {
      window(accessed.context()).access(rank, accessed);
    } else if (event instanceof Event.Settled settled) {
      window(settled.context()).settle(rank, settled);
    } else if (event instanceof Event.Grouped grouped) {
      window(grouped.context()).group(rank, grouped);
    } else if (event instanceof Event.Stuck stuck) {
      deadlocks.stall(rank, stuck).ifPresent(this::convict);
    } else if (event instanceof Finished end) {
      finish(rank, end);
    } else if (event instanceof Event.Missed) {
      resign("the heap of rank " + rank + " was full");
    } else if (event instanceof Event.Obscured obscured) {
      resign(
          "rank %d lets native code call MPI at %s"
              .formatted(rank, obscured.place().site().isEmpty() ? "?" : obscured.place().site()));
    }
  }

  private Accesses window(long context) {
    return windows.computeIfAbsent(context, unused -> new Accesses(this));
  }

  private void join(int rank, Event.Joined joined) {
    Accesses window = windows.get(joined.context());
    if (rounds.join(rank, joined) && window != null) {
      window.fence();
      if (joined.place().function().equals("MPI_Win_free")) {
        windows.remove(joined.context());
      }
    }
  }

  private void finish(int rank, Finished end) {
    finished.put(rank, end);
    if (finished.size() == ranks) {
      messages.finish();
      rounds.finish();
      List<Side> unawaited = new ArrayList<>();
      finished.forEach(
          (owner, each) -> {
            for (Place place : each.unawaited()) {
              String deed = "starts " + place.function() + " and never waits for it";
              unawaited.add(new Side(owner, deed, place.site()));
            }
          });
      if (!unawaited.isEmpty()) {
        convict(new Mistake(Kind.NEVER_COMPLETED, unawaited));
      }
      finished.forEach((owner, each) -> answer(owner, each.ticket()));
    }
  }

  @Override
  public void answer(int rank, long ticket) {
    if (!convicted) {
      out.answer(rank, ticket);
    }
  }

  @Override
  public void convict(Mistake mistake) {
    if (!convicted) {
      convicted = true;
      out.convict(mistake);
    }
  }

  @Override
  public synchronized void resign(String reason) {
    if (!convicted && !resigned) {
      out.resign(reason);
      resigned = true;
    }
  }
}
