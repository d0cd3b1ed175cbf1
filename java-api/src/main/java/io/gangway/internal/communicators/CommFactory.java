package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Crowding;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Ranks;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** Runs the shim functions that make communicators, and wraps what they make. */
public final class CommFactory {
  private CommFactory() {}

  /** Makes a communicator of some of the parent's ranks, or none on a rank that is left out. */
  public static Optional<CommHandle> derive(Call call, CommHandle parent, LongToIntFunction maker) {
    return derive(call, Provenance.DERIVED, parent, afterMeeting(parent, maker));
  }

  public static CommHandle duplicate(
      Call call, CommHandle parent, @Nullable Map<String, String> hints) {
    long comm = parent.handle;
    LongToIntFunction maker;
    if (hints != null) {
      long info = Hints.neverNull(call, hints);
      maker = afterMeeting(parent, out -> CommunicatorCalls.duplicateWithHints(comm, info, out));
    } else if (Crowding.isPolled() && !Quirk.OPEN_DUPLICATES_ARE_SLOW.applies()) {
      maker = out -> CommunicatorCalls.duplicatePolled(comm, out);
    } else {
      maker = afterMeeting(parent, out -> CommunicatorCalls.duplicate(comm, out));
    }
    return present(call, derive(call, Provenance.DUPLICATED, parent, maker));
  }

  /**
   * These functions have no non-blocking form. Polled ranks meet first, so that none spins inside
   * the library while a late one needs the core.
   */
  private static LongToIntFunction afterMeeting(CommHandle parent, LongToIntFunction maker) {
    if (!Crowding.isPolled()) {
      return maker;
    }
    long comm = parent.handle;
    return out -> {
      int error = CommunicatorCalls.meet(comm);
      return error != 0 ? error : maker.applyAsInt(out);
    };
  }

  private static Optional<CommHandle> derive(
      Call call, Provenance origin, CommHandle parent, LongToIntFunction maker) {
    parent.awaitDuplicate(call.operation());
    parent.live(call);
    Observation.meet(call.operation(), parent);
    Observation.observer().collective(parent, Ranks.NO_RANK, 0);
    return make(call, origin, parent, maker);
  }

  /**
   * Runs a shim function that writes a new communicator, or the null one, to an address. It may run
   * outside the gate, so it must take its other handles from {@link Call#use}.
   */
  public static Optional<CommHandle> make(
      Call call, Provenance origin, @Nullable CommHandle parent, LongToIntFunction maker) {
    Block result = call.out();
    if (parent != null) {
      parent.awaitDuplicate(call.operation());
      call.use(parent);
    }
    call.checkBlocking(() -> maker.applyAsInt(result.address()));
    return result.asLong() == Constants.COMM_NULL
        ? Optional.empty()
        : Optional.of(CommHandle.adopt(call, result.asLong(), origin, parent));
  }

  /** The result of a function that leaves no rank out. */
  public static <T> T present(Call call, Optional<T> made) {
    return made.orElseThrow(
        () -> call.refuse(ErrorClass.COMMUNICATOR, "the library made no communicator"));
  }
}
