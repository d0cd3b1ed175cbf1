package io.gangway.internal.core;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Waiting for and testing one, any, some or all requests. A time-out of 0 polls once. */
public final class Completion {
  /**
   * After this many crossings a list counts as scattered. A wait for all then takes what has
   * arrived in one sweep, and leaves the waiting to the long wait, which heeds the clock and
   * interrupts.
   */
  private static final int QUICK_RUNS = 8;

  private Completion() {}

  /** Whether the request finished in time. */
  public static boolean await(RequestState request, long timeoutNanos, boolean interruptible) {
    return await(request, timeoutNanos, interruptible, Observation.ON);
  }

  /** Waits for a part of a call that the observer knows of, and spares it a second report. */
  public static void awaitPart(RequestState request) {
    await(request, Waiter.FOREVER, true, false);
  }

  static boolean await(
      RequestState request, long timeoutNanos, boolean interruptible, boolean reports) {
    if (request.isDone()) {
      if (reports && timeoutNanos != 0) {
        Observation.observer().awaitedNothing("MPI_Wait");
      }
      return true;
    }
    Caller caller = Caller.current();
    String operation = timeoutNanos == 0 ? "MPI_Test" : "MPI_Wait";
    Observer observer = Observation.observer();
    if (reports) {
      observer.awaiting(operation, caller.waiter.listOf(request), false, timeoutNanos);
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
        observer.awaited(request.isDone());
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
    int first = pending(requests, 0);
    if (first == requests.size()) {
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
          testAll(caller, requests, first, timeoutNanos, interruptible)
              || (timeoutNanos != 0
                  && caller.waiter.await(requests, true, timeoutNanos, interruptible));
      return done;
    } finally {
      observer.awaited(done);
    }
  }

  /** Polling one request is much cheaper than polling a list, and they tend to finish in order. */
  private static boolean testAll(
      Caller caller,
      List<RequestState> requests,
      int from,
      long timeoutNanos,
      boolean interruptible) {
    String operation = timeoutNanos == 0 ? "MPI_Test" : "MPI_Wait";
    int size = requests.size();
    if (!Gate.lockWithin(caller, operation, 0, false)) {
      return pending(requests, from) == size;
    }
    try {
      int polls = polls(timeoutNanos);
      int runs = 0;
      // Finishing MPI has completed or failed every request.
      for (int next = pending(requests, from); next < size; next = pending(requests, next)) {
        Gate.admitToWait(caller, operation, interruptible);
        next = OpenRequests.testInTurn(requests, next, polls);
        if (next < 0) {
          if (timeoutNanos == 0) {
            // No long wait follows, and the open request may depend on a later one.
            OpenRequests.test(requests, polls);
          }
          return false;
        }
        if (++runs == QUICK_RUNS) {
          polls = Math.min(polls, 1);
          OpenRequests.test(requests, polls);
        }
      }
      return true;
    } finally {
      Gate.leave(caller);
    }
  }

  /** The index of the first unfinished request from this one on, or else the size. */
  private static int pending(List<RequestState> requests, int from) {
    int index = from;
    while (index < requests.size() && requests.get(index).isDone()) {
      index++;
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
        anyOpen = pending(requests, 0) < requests.size();
        try (Caller unused = Gate.lock(operation)) {
          found = caller.waiter.finder.take(requests, most, true);
        }
      }
      return found;
    } finally {
      observer.awaited(false);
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
      if (found.length == 0 && pending(requests, 0) < requests.size()) {
        Gate.admitToWait(caller, operation, true);
        OpenRequests.test(requests, polls(timeoutNanos));
        found = finder.take(requests, most, true);
      }
      return found;
    } finally {
      Gate.leave(caller);
    }
  }
}
