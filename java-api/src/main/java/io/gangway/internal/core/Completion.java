package io.gangway.internal.core;

import io.gangway.Request;
import io.gangway.internal.tracing.TracedCalls;
import io.gangway.internal.tracing.Tracing;
import java.util.Arrays;
import java.util.Objects;

/** Waiting for and testing one, any, some or all requests. A time-out of 0 polls once. */
public final class Completion {
  private static final int[] NO_INDICES = {};

  private Completion() {}

  /** Whether the request finished in time. */
  public static boolean await(Request request, long timeoutNanos, boolean interruptible) {
    if (request.isDone()) {
      return true;
    }
    if (Tracing.intercepts()) {
      return TracedCalls.await(request, timeoutNanos, interruptible);
    }
    String operation = timeoutNanos == 0 ? "MPI_Test" : "MPI_Wait";
    Caller caller = Caller.current();
    // A longer wait for the gate is the Waiter's business.
    if (Gate.lockWithin(caller, operation, 0, false)) {
      try {
        if (!request.isDoneUnderGate()) {
          Gate.admitToWait(caller, operation, interruptible);
          OpenRequests.test(request, timeoutNanos == 0 ? 1 : Waiter.POLLS);
        }
      } finally {
        Gate.leave(caller);
      }
    }
    return request.isDone()
        || (timeoutNanos != 0 && awaitLong(request, timeoutNanos, interruptible));
  }

  private static boolean awaitLong(Request request, long timeoutNanos, boolean interruptible) {
    Waiter waiter = Waiter.current();
    Request[] one = waiter.one;
    one[0] = request;
    try {
      return waiter.await(one, true, timeoutNanos, interruptible);
    } finally {
      Arrays.fill(one, null);
    }
  }

  /** Whether all finished in time. It hands no outcome to the program. */
  public static boolean untilAllDone(Request[] requests, long timeoutNanos, boolean interruptible) {
    int first = Waiter.firstPending(requests, 0);
    if (first == requests.length) {
      return true;
    }
    if (Tracing.intercepts()) {
      return TracedCalls.untilAllDone(requests, timeoutNanos, interruptible);
    }
    String operation = timeoutNanos == 0 ? "MPI_Test" : "MPI_Wait";
    Caller caller = Caller.current();
    if (Gate.lockWithin(caller, operation, 0, false)) {
      try {
        // Finishing MPI has completed or failed every request.
        if (Gate.isOpen()) {
          Gate.admitToWait(caller, operation, interruptible);
          if (OpenRequests.testAll(requests, first, timeoutNanos == 0 ? 1 : Waiter.POLLS)) {
            return true;
          }
        }
      } finally {
        Gate.leave(caller);
      }
    }
    return Waiter.firstPending(requests, first) == requests.length
        || (timeoutNanos != 0
            && Waiter.current().await(requests, true, timeoutNanos, interruptible));
  }

  public static boolean all(Request[] requests, long timeoutNanos) {
    if (!untilAllDone(requests, timeoutNanos, true)) {
      return false;
    }
    Request failed = null;
    for (Request request : requests) {
      request.collected = true;
      RuntimeException failure = request.failure();
      if (failure != null) {
        if (failed == null) {
          failed = request;
        } else {
          suppress(Objects.requireNonNull(failed.failure()), failure);
        }
      }
    }
    if (failed != null) {
      failed.collect();
    }
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // An exception may not suppress itself.
  private static void suppress(RuntimeException first, RuntimeException other) {
    if (first != other && !Arrays.asList(first.getSuppressed()).contains(other)) {
      first.addSuppressed(other);
    }
  }

  public static int any(Request[] requests, long timeoutNanos) {
    int[] indices = report(requests, timeoutNanos, 1);
    return indices.length == 0 ? Request.NONE : indices[0];
  }

  public static int[] some(Request[] requests, long timeoutNanos) {
    return report(requests, timeoutNanos, requests.length);
  }

  public static int[] report(Request[] requests, long timeoutNanos, int most) {
    if (Tracing.intercepts()) {
      return TracedCalls.report(requests, timeoutNanos, most);
    }
    // Another thread may take what this one woke up for.
    while (Waiter.current().await(requests, false, timeoutNanos, true)) {
      int[] indices = take(requests, most);
      if (indices.length > 0 || Waiter.firstPending(requests, 0) == requests.length) {
        return indices.length > 0 ? indices : take(requests, most);
      }
    }
    return NO_INDICES;
  }

  private static int[] take(Request[] requests, int most) {
    Caller caller = Caller.current();
    Gate.lock(caller, "MPI_Waitany");
    try {
      int[] indices = new int[most];
      int found = 0;
      Request failed = null;
      for (int i = 0; i < requests.length && found < most; i++) {
        Request request = requests[i];
        if (request.isDone() && !request.collected) {
          if (request.failure() == null) {
            request.collected = true;
            indices[found++] = i;
          } else if (failed == null) {
            failed = request;
          }
        }
      }
      if (found == 0 && failed != null) {
        failed.collect();
      }
      return found == most ? indices : Arrays.copyOf(indices, found);
    } finally {
      Gate.leave(caller);
    }
  }
}
