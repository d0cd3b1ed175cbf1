package io.gangway.internal.core;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Waiting for and testing one, any, some or all requests. A time-out of 0 polls once. */
public final class Completion {
  /** How often a wait for all goes to the shim before it becomes a long wait. */
  private static final int QUICK_ROUNDS = 4;

  private Completion() {}

  /** Whether the request finished in time. */
  public static boolean await(RequestState request, long timeoutNanos, boolean interruptible) {
    return await(request, timeoutNanos, interruptible, Observation.ON);
  }

  /** Waits for a part of a call that the observer knows of, and spares it a second report. */
  public static void awaitPart(RequestState request, boolean interruptible) {
    await(request, Waiter.FOREVER, interruptible, false);
  }

  private static boolean await(
      RequestState request, long timeoutNanos, boolean interruptible, boolean reports) {
    if (request.isDone()) {
      if (reports && timeoutNanos != 0) {
        Observation.observer().awaitedNothing("MPI_Wait");
      }
      return true;
    }
    Caller caller = Caller.current();
    // Filling the list costs a fence, which a short wait can do without.
    List<RequestState> one = reports ? caller.waiter.listOf(request) : List.of();
    String operation = timeoutNanos == 0 ? "MPI_Test" : "MPI_Wait";
    Observer observer = Observation.observer();
    if (reports) {
      observer.awaiting(operation, one, false, timeoutNanos);
    }
    try {
      // A longer wait for the gate is the Waiter's business.
      if (Gate.lockWithin(caller, operation, 0, false)) {
        try {
          if (!request.isDone()) {
            Gate.admitToWait(caller, operation, interruptible);
            OpenRequests.test(request, polls(timeoutNanos));
          }
        } finally {
          Gate.leave(caller);
        }
      }
      return request.isDone()
          || (timeoutNanos != 0
              && caller.waiter.await(
                  caller.waiter.listOf(request), true, timeoutNanos, interruptible));
    } finally {
      if (reports) {
        observer.awaited(one, request.isDone());
      }
    }
  }

  private static int polls(long timeoutNanos) {
    // A profiler can time only the long wait, so that begins at once.
    return timeoutNanos == 0 ? Profiler.testPolls() : Profiler.ON ? 1 : Crowding.polls();
  }

  /** Whether all finished in time. It hands no outcome to the program. */
  public static boolean untilAllDone(
      List<RequestState> requests, long timeoutNanos, boolean interruptible) {
    int last = lastPending(requests, requests.size() - 1);
    if (last < 0) {
      if (Observation.ON && timeoutNanos != 0 && !requests.isEmpty()) {
        Observation.observer().awaitedNothing("MPI_Waitall");
      }
      return true;
    }
    Caller caller = Caller.current();
    Observer observer = Observation.observer();
    observer.awaiting(
        timeoutNanos == 0 ? "MPI_Testall" : "MPI_Waitall", requests, false, timeoutNanos);
    boolean done = false;
    try {
      done =
          testAll(caller, requests, last, timeoutNanos, interruptible)
              || (timeoutNanos != 0
                  && caller.waiter.await(requests, true, timeoutNanos, interruptible));
      return done;
    } finally {
      observer.awaited(requests, done);
    }
  }

  /** Polling one request is much cheaper than polling a list, and the last tends to finish last. */
  private static boolean testAll(
      Caller caller,
      List<RequestState> requests,
      int from,
      long timeoutNanos,
      boolean interruptible) {
    String operation = timeoutNanos == 0 ? "MPI_Test" : "MPI_Wait";
    int last = from;
    if (!Gate.lockWithin(caller, operation, 0, false)) {
      return lastPending(requests, last) < 0;
    }
    try {
      // Finishing MPI has completed or failed every request.
      last = lastPending(requests, last);
      for (int round = 0; last >= 0 && round < QUICK_ROUNDS; round++) {
        Gate.admitToWait(caller, operation, interruptible);
        RequestState focus = requests.get(last);
        OpenRequests.test(requests, focus, polls(timeoutNanos));
        if (!focus.isDone()) {
          return false;
        }
        last = lastPending(requests, last);
      }
      return last < 0;
    } finally {
      Gate.leave(caller);
    }
  }

  private static int lastPending(List<RequestState> requests, int from) {
    int index = from;
    while (index >= 0 && requests.get(index).isDone()) {
      index--;
    }
    return index;
  }

  /** Whether all finished in time. If so, it throws the first failure with the others attached. */
  public static boolean all(List<RequestState> requests, long timeoutNanos) {
    if (!untilAllDone(requests, timeoutNanos, true)) {
      return false;
    }
    RequestState failed = null;
    for (int i = 0, count = requests.size(); i < count; i++) {
      RequestState request = requests.get(i);
      request.markCollected();
      if (request.failure() != null) {
        failed = failed == null ? request : suppress(failed, request);
      }
    }
    if (failed != null) {
      failed.collect();
    }
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // An exception may not suppress itself.
  private static RequestState suppress(RequestState failed, RequestState later) {
    RuntimeException first = Objects.requireNonNull(failed.failure());
    RuntimeException other = later.failure();
    if (first != other && !Arrays.asList(first.getSuppressed()).contains(other)) {
      first.addSuppressed(other);
    }
    return failed;
  }

  /** Collects up to {@code most} that have finished, and returns their indices in order. */
  public static int[] some(List<RequestState> requests, long timeoutNanos, int most) {
    Observer observer = Observation.observer();
    String operation =
        timeoutNanos == 0
            ? (most == 1 ? "MPI_Testany" : "MPI_Testsome")
            : (most == 1 ? "MPI_Waitany" : "MPI_Waitsome");
    Caller caller = Caller.current();
    observer.awaiting(operation, requests, true, timeoutNanos);
    try {
      int[] found = testSome(caller, operation, requests, timeoutNanos, most);
      boolean anyOpen = timeoutNanos != 0;
      // Another thread may take what this one woke up for.
      while (found.length == 0
          && anyOpen
          && caller.waiter.await(requests, false, timeoutNanos, true)) {
        anyOpen = lastPending(requests, requests.size() - 1) >= 0;
        try (Caller unused = Gate.lock(operation)) {
          found = caller.waiter.finder.take(requests, most, true);
        }
      }
      return found;
    } finally {
      observer.awaited(requests, false);
    }
  }

  private static int[] testSome(
      Caller caller, String operation, List<RequestState> requests, long timeoutNanos, int most) {
    if (!Gate.lockWithin(caller, operation, 0, false)) {
      return Finder.NOTHING;
    }
    try {
      Finder finder = caller.waiter.finder;
      int[] found = finder.take(requests, most, false);
      if (found.length == 0 && requests.size() > Finder.SHORT) {
        if (Gate.isOpen()) {
          Gate.admitToWait(caller, operation, true);
          OpenRequests.poll(1);
        }
        found = finder.take(requests, most, true);
      }
      if (found.length == 0 && lastPending(requests, requests.size() - 1) >= 0) {
        Gate.admitToWait(caller, operation, true);
        OpenRequests.test(requests, null, polls(timeoutNanos));
        found = finder.take(requests, most, true);
      }
      return found;
    } finally {
      Gate.leave(caller);
    }
  }
}
