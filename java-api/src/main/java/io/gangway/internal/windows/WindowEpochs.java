package io.gangway.internal.windows;

import static io.gangway.WindowAssertion.NO_CHECK;
import static io.gangway.WindowAssertion.NO_PRECEDE;
import static io.gangway.WindowAssertion.NO_PUT;
import static io.gangway.WindowAssertion.NO_STORE;
import static io.gangway.WindowAssertion.NO_SUCCEED;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.WindowAssertion;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.core.Backoff;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.report.Errors;
import java.util.Arrays;
import java.util.List;

/**
 * A window's synchronisation calls, and the epochs that they have opened. Libraries built without
 * checks hang or crash on a call in the wrong epoch, so each is checked here. Guarded by the gate.
 */
public final class WindowEpochs {
  public static final WindowAssertion[] NO_ASSERTIONS = {};

  /** The library's value for each assertion. */
  private static final int[] CODES =
      Arrays.stream(WindowAssertion.values())
          .mapToInt(each -> (int) WindowCalls.constant("MPI_MODE_" + each.name().replace("_", "")))
          .toArray();

  /** In the order of {@code windows.c}, each with the assertions that it takes. */
  public enum Step {
    FENCE("MPI_Win_fence", NO_STORE, NO_PUT, NO_PRECEDE, NO_SUCCEED),
    POST("MPI_Win_post", NO_CHECK, NO_STORE, NO_PUT),
    START("MPI_Win_start", NO_CHECK),
    COMPLETE("MPI_Win_complete"),
    LOCK_SHARED("MPI_Win_lock", NO_CHECK),
    LOCK_EXCLUSIVE("MPI_Win_lock", NO_CHECK),
    UNLOCK("MPI_Win_unlock"),
    LOCK_ALL("MPI_Win_lock_all", NO_CHECK),
    UNLOCK_ALL("MPI_Win_unlock_all"),
    FLUSH_ALL("MPI_Win_flush_all"),
    FLUSH_LOCAL_ALL("MPI_Win_flush_local_all"),
    SYNC("MPI_Win_sync");

    private final String function;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<WindowAssertion> allowed;

    Step(String function, WindowAssertion... allowed) {
      this.function = function;
      this.allowed = List.of(allowed);
    }
  }

  /** This rank's access epoch. After a fence, any other may begin until there is an access. */
  private enum Access {
    NONE,
    AFTER_FENCE,
    FENCE,
    STARTED,
    LOCKS,
    LOCK_ALL
  }

  private final WindowHandle window;

  /** The ranks that are locked, or in the group of a start. */
  private final boolean[] targets;

  private Access access = Access.NONE;
  private int locks;
  private boolean posted;

  /** Accesses with a request that has not completed. */
  int openRequests;

  WindowEpochs(WindowHandle window) {
    this.window = window;
    targets = new boolean[window.size];
  }

  /** Whether an access to this valid rank is allowed, and changes no state. None is once freed. */
  boolean hasBegun(int rank) {
    return access == Access.LOCK_ALL || access == Access.FENCE || targets[rank];
  }

  /** Throws unless an epoch allows an access to this valid rank. */
  void requireAccess(String operation, int rank) {
    if (!hasBegun(rank) && access != Access.AFTER_FENCE) {
      throw wrong(
          operation,
          "no epoch gives access to rank " + rank + ": call fence(), start(), lock() or lockAll()");
    }
  }

  boolean isFenced() {
    return access == Access.FENCE || access == Access.AFTER_FENCE;
  }

  /** Notes that an access has reached the library. */
  void accessed() {
    if (access == Access.AFTER_FENCE) {
      access = Access.FENCE;
    }
  }

  /** Takes a step on a rank, on a group's handle, or on 0 if the step names neither. */
  public void take(Step step, long peers, WindowAssertion[] assertions) {
    String operation = step.function;
    boolean locking =
        step == Step.LOCK_SHARED || step == Step.LOCK_EXCLUSIVE || step == Step.UNLOCK;
    int rank = (int) peers;
    try (Caller caller = Gate.enter(operation)) {
      long win = window.live(operation);
      if (locking && !window.isReal(operation, rank)) {
        return;
      }
      int bits = encode(step, assertions);
      Access before = access;
      // The state changes first, so that another thread cannot take the same step meanwhile.
      enter(step, rank, bits);
      if (step == Step.FENCE) {
        Observation.meet(operation, window);
      }
      boolean changed = access != before;
      long mark = window.pending.mark();
      int holds = window.beginBlocking(caller, operation, Caller.NONE, -1);
      int code = WindowCalls.synchronize(step.ordinal(), peers, bits, win);
      window.endBlocking(caller, holds);
      if (code != 0 && locking) {
        toggleLock(rank);
      } else if (code != 0 && changed) {
        access = before;
      }
      Errors.check(code, operation);
      taken(step, rank, mark);
    }
  }

  /** Enters the epoch that follows the step, if the present one allows it. */
  private void enter(Step step, int rank, int bits) {
    String operation = step.function;
    switch (step) {
      case FENCE -> {
        if (access != Access.FENCE || (bits & CODES[NO_PRECEDE.ordinal()]) != 0) {
          requireNoAccess(operation);
        }
        requireNotPosted(operation);
        access = (bits & CODES[NO_SUCCEED.ordinal()]) == 0 ? Access.AFTER_FENCE : Access.NONE;
      }
      case POST -> {
        requireNotPosted(operation);
        if (isFenced()) {
          begin(operation, Access.NONE);
        }
      }
      case START -> begin(operation, Access.STARTED);
      case COMPLETE -> end(operation, Access.STARTED, "start()");
      case LOCK_SHARED, LOCK_EXCLUSIVE -> {
        if (access != Access.LOCKS) {
          requireNoAccess(operation);
        } else if (targets[rank]) {
          throw wrong(operation, "rank " + rank + " is locked already");
        }
        toggleLock(rank);
      }
      case UNLOCK -> {
        requireLocked(operation, rank);
        toggleLock(rank);
      }
      case LOCK_ALL -> begin(operation, Access.LOCK_ALL);
      case UNLOCK_ALL -> end(operation, Access.LOCK_ALL, "lockAll()");
      case FLUSH_ALL, FLUSH_LOCAL_ALL -> requirePassive(operation);
      case SYNC -> {}
    }
  }

  /** Notes what a step has opened, and which accesses up to the mark it has completed. */
  private void taken(Step step, int rank, long mark) {
    switch (step) {
      case POST -> posted = true;
      case UNLOCK -> {
        window.pending.complete(rank, mark);
        window.pending.forgetLatest();
        Observation.observer().settled(window, rank, true);
        collectRequests();
      }
      case FENCE, COMPLETE, UNLOCK_ALL, FLUSH_ALL, FLUSH_LOCAL_ALL -> {
        if (step == Step.COMPLETE) {
          Arrays.fill(targets, false);
        }
        window.pending.completeAll(mark);
        Observation.observer().settled(window, Caller.NONE, step != Step.FLUSH_LOCAL_ALL);
        collectRequests();
      }
      default -> {}
    }
  }

  private void toggleLock(int rank) {
    targets[rank] = !targets[rank];
    locks += targets[rank] ? 1 : -1;
    access = locks > 0 ? Access.LOCKS : Access.NONE;
  }

  /** It has a path of its own, since a short access is often followed by one. */
  public void flush(boolean local, int rank) {
    String operation = local ? "MPI_Win_flush_local" : "MPI_Win_flush";
    Caller caller = Gate.enter(operation);
    try {
      if (window.isReal(operation, rank)) {
        if (access != Access.LOCK_ALL) {
          requireLocked(operation, rank);
        }
        long mark = window.pending.mark();
        int holds = window.beginBlocking(caller, operation, Caller.NONE, -1);
        int code = WindowCalls.flush(local, rank, window.handle);
        window.endBlocking(caller, holds);
        Errors.check(code, operation);
        window.pending.complete(rank, mark);
        Observation.observer().settled(window, rank, !local);
        collectRequests();
      }
    } finally {
      Gate.leave(caller);
    }
  }

  /** A synchronisation also completes accesses with requests, whose staged results are now due. */
  private void collectRequests() {
    if (openRequests > 0) {
      OpenRequests.sweep();
    }
  }

  /** Posts or starts. */
  public void open(Step step, GroupHandle group, WindowAssertion[] assertions) {
    try (GroupHandle all = window.group();
        Call call = Call.open(step.function)) {
      int[] ranks = group.ranksIn(all);
      if (Arrays.stream(ranks).anyMatch(rank -> rank < 0)) {
        throw call.refuse(ErrorClass.GROUP, "the group has ranks that are not in " + window);
      }
      take(step, call.use(group), assertions);
      Observation.observer().grouped(window, step == Step.POST, ranks);
      if (step == Step.START) {
        Arrays.stream(ranks).forEach(rank -> targets[rank] = true);
      }
    }
  }

  public boolean test(String operation) {
    try (Caller unused = Gate.enter(operation)) {
      long win = window.live(operation);
      if (!posted) {
        throw wrong(operation, "post() has not been called, or its epoch has ended");
      }
      posted = Errors.result(WindowCalls.test(win), operation) == 0;
      return !posted;
    }
  }

  /** Polls, so that other threads can use the gate meanwhile. */
  public void await() {
    String operation = "MPI_Win_wait";
    Caller caller = Caller.current();
    caller.block(operation, Caller.NONE, Caller.NONE, -1);
    try {
      for (long since = System.nanoTime(); !test(operation); ) {
        Backoff.rest(since, Waiter.FOREVER);
        try (Caller unused = Gate.enter(operation)) {
          Backoff.watch(since);
        }
      }
    } finally {
      caller.unblock();
    }
  }

  /** Ends the epochs that this rank can end alone, or that its peers end in the same way. */
  void endAll() {
    for (int rank = 0; access == Access.LOCKS; rank++) {
      if (targets[rank]) {
        take(Step.UNLOCK, rank, NO_ASSERTIONS);
      }
    }
    if (access == Access.LOCK_ALL || access == Access.STARTED) {
      take(access == Access.STARTED ? Step.COMPLETE : Step.UNLOCK_ALL, 0, NO_ASSERTIONS);
    }
    if (posted) {
      await();
    }
  }

  private void begin(String operation, Access next) {
    requireNoAccess(operation);
    access = next;
  }

  private void end(String operation, Access open, String opener) {
    if (access != open) {
      throw wrong(operation, opener + " has not been called");
    }
    access = Access.NONE;
  }

  void requirePassive(String operation) {
    if (access != Access.LOCKS && access != Access.LOCK_ALL) {
      throw wrong(operation, "no rank is locked: call lock() or lockAll()");
    }
  }

  private void requireLocked(String operation, int rank) {
    if (access != Access.LOCKS || !targets[rank]) {
      throw wrong(operation, "rank " + rank + " has not been locked with lock()");
    }
  }

  void requireNone(String operation) {
    requireNoAccess(operation);
    requireNotPosted(operation);
  }

  private void requireNoAccess(String operation) {
    switch (access) {
      case FENCE ->
          throw wrong(operation, "accesses since the last fence() are waiting for the next");
      case STARTED -> throw wrong(operation, "start() has not been followed by complete()");
      case LOCKS -> throw wrong(operation, "a lock is held");
      case LOCK_ALL -> throw wrong(operation, "lockAll() has not been followed by unlockAll()");
      default -> {}
    }
  }

  private void requireNotPosted(String operation) {
    if (posted) {
      throw wrong(operation, "post() has not been followed by await()");
    }
  }

  private static MpiException wrong(String operation, String reason) {
    return Errors.refuse(operation, ErrorClass.RMA_SYNC, reason);
  }

  private static int encode(Step step, WindowAssertion[] assertions) {
    int bits = 0;
    for (WindowAssertion assertion : assertions) {
      if (!step.allowed.contains(assertion)) {
        throw Errors.refuse(step.function, ErrorClass.ASSERT, assertion + " does not apply here");
      }
      bits |= CODES[assertion.ordinal()];
    }
    return bits;
  }
}
