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
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import java.util.Arrays;

/**
 * A window's synchronisation calls, and the epochs that they have opened. Libraries built without
 * checks hang or crash on a call in the wrong epoch, so each is checked here. Guarded by the gate.
 */
public final class WindowEpochs {
  public static final WindowAssertion[] NO_ASSERTIONS = {};

  /** The library's value for each assertion, once it has been needed. */
  private static final int[] CODES = new int[WindowAssertion.values().length];

  /** In the order of {@code windows.c}. */
  public enum Step {
    FENCE("MPI_Win_fence"),
    POST("MPI_Win_post"),
    START("MPI_Win_start"),
    COMPLETE("MPI_Win_complete"),
    LOCK_SHARED("MPI_Win_lock"),
    LOCK_EXCLUSIVE("MPI_Win_lock"),
    UNLOCK("MPI_Win_unlock"),
    LOCK_ALL("MPI_Win_lock_all"),
    UNLOCK_ALL("MPI_Win_unlock_all"),
    FLUSH_ALL("MPI_Win_flush_all"),
    FLUSH_LOCAL_ALL("MPI_Win_flush_local_all"),
    SYNC("MPI_Win_sync");

    final String function;

    Step(String function) {
      this.function = function;
    }
  }

  /** This rank's access epoch. After a fence, any other may begin until there is an access. */
  private enum Access {
    NONE("no access epoch is open"),
    AFTER_FENCE("no access epoch is open"),
    FENCE("accesses since the last fence() are waiting for the next"),
    STARTED("start() has not been followed by complete()"),
    LOCKS("a lock is held"),
    LOCK_ALL("lockAll() has not been followed by unlockAll()");

    final String description;

    Access(String description) {
      this.description = description;
    }
  }

  private final WindowHandle window;

  /** The ranks that are locked, or in the group of a start. */
  private final boolean[] targets;

  private Access access = Access.NONE;
  private int locks;
  private boolean posted;

  /** Accesses with a request that has not completed. */
  int openRequests;

  WindowEpochs(WindowHandle window, int ranks) {
    this.window = window;
    targets = new boolean[ranks];
  }

  /** Throws unless an epoch allows an access to this valid rank. */
  void requireAccess(String operation, int rank) {
    if (!hasBegun(rank) && access != Access.AFTER_FENCE) {
      throw wrong(
          operation,
          "no epoch gives access to rank " + rank + ": call fence(), start(), lock() or lockAll()");
    }
  }

  /** Whether an access to this valid rank is allowed, and changes no state. None is once freed. */
  boolean hasBegun(int rank) {
    return access == Access.LOCK_ALL || access == Access.FENCE || targets[rank];
  }

  /** Notes that an access has reached the library. */
  void accessed() {
    if (access == Access.AFTER_FENCE) {
      access = Access.FENCE;
    }
  }

  void requirePassive(String operation) {
    if (access != Access.LOCKS && access != Access.LOCK_ALL) {
      throw wrong(operation, "no rank is locked: call lock() or lockAll()");
    }
  }

  void requireNone(String operation) {
    requireNoAccess(operation);
    requireNotPosted(operation);
  }

  /** Takes a step that names no rank or group. */
  public void step(Step step, WindowAssertion[] assertions) {
    String operation = step.function;
    Caller caller = Gate.enter(operation);
    try {
      window.live(operation);
      switch (step) {
        case FENCE -> fence(caller, assertions);
        case LOCK_ALL -> {
          requireNoAccess(operation);
          int bits = encode(operation, assertions, NO_CHECK, NO_CHECK);
          change(caller, step, 0, bits, Access.LOCK_ALL);
        }
        case UNLOCK_ALL -> end(caller, step, Access.LOCK_ALL, "lockAll()");
        case COMPLETE -> end(caller, step, Access.STARTED, "start()");
        case SYNC -> Errors.check(run(caller, step, 0, 0), operation);
        default -> {
          requirePassive(operation);
          long mark = window.pending.mark();
          Errors.check(run(caller, step, 0, 0), operation);
          completeAll(mark);
        }
      }
    } finally {
      Gate.leave(caller);
    }
  }

  private void fence(Caller caller, WindowAssertion[] assertions) {
    String operation = Step.FENCE.function;
    int bits = encode(operation, assertions, NO_STORE, NO_SUCCEED);
    if (access != Access.FENCE || (bits & code(NO_PRECEDE)) != 0) {
      requireNoAccess(operation);
    }
    requireNotPosted(operation);
    long mark = window.pending.mark();
    Access next = (bits & code(NO_SUCCEED)) == 0 ? Access.AFTER_FENCE : Access.NONE;
    change(caller, Step.FENCE, 0, bits, next);
    completeAll(mark);
  }

  private void end(Caller caller, Step step, Access open, String opener) {
    if (access != open) {
      throw wrong(step.function, opener + " has not been called");
    }
    long mark = window.pending.mark();
    change(caller, step, 0, 0, Access.NONE);
    if (step == Step.COMPLETE) {
      Arrays.fill(targets, false);
    }
    completeAll(mark);
  }

  public void lock(Step step, int rank, WindowAssertion[] assertions) {
    String operation = step.function;
    Caller caller = Gate.enter(operation);
    try {
      if (isReal(operation, rank)) {
        int bits = encode(operation, assertions, NO_CHECK, NO_CHECK);
        if (access != Access.LOCKS) {
          requireNoAccess(operation);
        } else if (targets[rank]) {
          throw wrong(operation, "rank " + rank + " is locked already");
        }
        setLocked(caller, step, rank, bits, true);
      }
    } finally {
      Gate.leave(caller);
    }
  }

  public void unlock(int rank) {
    String operation = Step.UNLOCK.function;
    Caller caller = Gate.enter(operation);
    try {
      if (isReal(operation, rank)) {
        requireLocked(operation, rank);
        long mark = window.pending.mark();
        setLocked(caller, Step.UNLOCK, rank, 0, false);
        complete(rank, mark);
        window.pending.forgetLatest();
      }
    } finally {
      Gate.leave(caller);
    }
  }

  /** The state changes first, so that another thread cannot take the same step meanwhile. */
  private void setLocked(Caller caller, Step step, int rank, int bits, boolean locked) {
    noteLock(rank, locked);
    int code = run(caller, step, rank, bits);
    if (code != 0) {
      noteLock(rank, !locked);
      throw Errors.fromCode(code, step.function);
    }
  }

  private void noteLock(int rank, boolean locked) {
    targets[rank] = locked;
    locks += locked ? 1 : -1;
    access = locks > 0 ? Access.LOCKS : Access.NONE;
  }

  public void flush(boolean local, int rank) {
    String operation = local ? "MPI_Win_flush_local" : "MPI_Win_flush";
    Caller caller = Gate.enter(operation);
    try {
      if (isReal(operation, rank)) {
        if (access != Access.LOCK_ALL) {
          requireLocked(operation, rank);
        }
        long mark = window.pending.mark();
        int holds = window.beginBlocking(caller, operation, Caller.NONE, -1);
        int code = WindowCalls.flush(local, rank, window.handle);
        window.endBlocking(caller, holds);
        Errors.check(code, operation);
        complete(rank, mark);
      }
    } finally {
      Gate.leave(caller);
    }
  }

  /** Posts or starts. */
  public void open(Step step, GroupHandle group, WindowAssertion[] assertions) {
    String operation = step.function;
    int[] ranks;
    try (GroupHandle all = window.group()) {
      ranks = group.ranksIn(all);
    }
    try (Call call = Call.open(operation)) {
      window.live(call);
      long peers = group.live(call);
      if (Arrays.stream(ranks).anyMatch(rank -> rank < 0)) {
        throw call.refuse(ErrorClass.GROUP, "the group has ranks that are not in " + window);
      }
      group.retain();
      try {
        if (step == Step.POST) {
          post(peers, encode(operation, assertions, NO_CHECK, NO_PUT));
        } else {
          requireNoAccess(operation);
          int bits = encode(operation, assertions, NO_CHECK, NO_CHECK);
          change(Caller.current(), step, peers, bits, Access.STARTED);
          Arrays.stream(ranks).forEach(rank -> targets[rank] = true);
        }
      } finally {
        group.release();
      }
    }
  }

  private void post(long peers, int bits) {
    String operation = Step.POST.function;
    requireNotPosted(operation);
    if (access == Access.FENCE) {
      requireNoAccess(operation);
    }
    Access next = access == Access.AFTER_FENCE ? Access.NONE : access;
    change(Caller.current(), Step.POST, peers, bits, next);
    posted = true;
  }

  public boolean test(String operation) {
    Caller caller = Gate.enter(operation);
    try {
      long win = window.live(operation);
      if (!posted) {
        throw wrong(operation, "post() has not been called, or its epoch has ended");
      }
      posted = Errors.result(WindowCalls.test(win), operation) == 0;
      return !posted;
    } finally {
      Gate.leave(caller);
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
        Gate.enter(operation);
        try {
          Backoff.watch(since);
        } finally {
          Gate.leave(caller);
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
        unlock(rank);
      }
    }
    if (access == Access.LOCK_ALL || access == Access.STARTED) {
      step(access == Access.STARTED ? Step.COMPLETE : Step.UNLOCK_ALL, NO_ASSERTIONS);
    }
    if (posted) {
      await();
    }
  }

  private void change(Caller caller, Step step, long peers, int bits, Access next) {
    Access before = access;
    access = next;
    int code = run(caller, step, peers, bits);
    if (code != 0) {
      access = before;
      throw Errors.fromCode(code, step.function);
    }
  }

  private int run(Caller caller, Step step, long peers, int bits) {
    int holds = window.beginBlocking(caller, step.function, Caller.NONE, -1);
    int code = WindowCalls.synchronize(step.ordinal(), peers, bits, window.handle);
    window.endBlocking(caller, holds);
    return code;
  }

  private void complete(int rank, long mark) {
    window.pending.complete(rank, mark);
    collectRequests();
  }

  private void completeAll(long mark) {
    window.pending.completeAll(mark);
    collectRequests();
  }

  /** A synchronisation also completes accesses with requests, whose staged results are now due. */
  private void collectRequests() {
    if (openRequests > 0) {
      OpenRequests.sweep();
    }
  }

  /** Whether there is a rank to act on, if the window and the rank are valid. */
  boolean isReal(String operation, int rank) {
    window.live(operation);
    if (rank == Ranks.NO_RANK) {
      return false;
    }
    window.targets.requireRank(operation, rank);
    return true;
  }

  private void requireLocked(String operation, int rank) {
    if (access != Access.LOCKS || !targets[rank]) {
      throw wrong(operation, "rank " + rank + " has not been locked with lock()");
    }
  }

  private void requireNoAccess(String operation) {
    if (access != Access.NONE && access != Access.AFTER_FENCE) {
      throw wrong(operation, access.description);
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

  /** The library's value for these, if all lie between the first and last that a call allows. */
  private static int encode(
      String operation, WindowAssertion[] given, WindowAssertion first, WindowAssertion last) {
    int bits = 0;
    for (WindowAssertion assertion : given) {
      if (assertion.compareTo(first) < 0 || assertion.compareTo(last) > 0) {
        throw Errors.refuse(operation, ErrorClass.ASSERT, assertion + " does not apply here");
      }
      bits |= code(assertion);
    }
    return bits;
  }

  private static int code(WindowAssertion assertion) {
    if (CODES[assertion.ordinal()] == 0) {
      CODES[assertion.ordinal()] =
          (int) WindowCalls.constant("MPI_MODE_" + assertion.name().replace("_", ""));
    }
    return CODES[assertion.ordinal()];
  }
}
