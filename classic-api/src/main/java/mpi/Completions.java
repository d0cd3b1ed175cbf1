package mpi;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Completes several requests at once. Null elements, null requests and inactive ones are passed
 * over.
 */
final class Completions {
  private Completions() {}

  /**
   * Tells whether all requests are done, which it waits for if asked to. It collects none of them.
   */
  static boolean allDone(Request[] requests, boolean wait) throws MPIException {
    io.gangway.Request[] active = active(requests);
    try {
      return wait
          ? Waits.uninterrupted(
              () -> {
                io.gangway.Request.awaitAll(active);
                return true;
              })
          : io.gangway.Request.testAll(active);
    } catch (MpiException | Guard.UserFailure e) {
      // A request's own failure is raised when it is collected, by its own handler.
      if (Arrays.stream(active).allMatch(io.gangway.Request::isDone)) {
        return true;
      }
      throw ofTheWait(e);
    }
  }

  /** Waits for all requests and collects them, where nobody wants their statuses. */
  static void awaitAndForget(Request[] requests) throws MPIException {
    io.gangway.Request[] active = active(requests);
    try {
      io.gangway.Request.awaitAll(active);
    } catch (MpiException | Guard.UserFailure e) {
      // The long way outlasts an interrupt, and finds whose handler a failure belongs to.
      allDone(requests, true);
      collect(requests, null, null);
    }
    for (Request request : requests) {
      if (request != null) {
        request.pending = null;
      }
    }
  }

  /**
   * Collects the done requests at {@code indices}, or all for null, and only then raises the first
   * failure.
   */
  static void collect(Request[] requests, int @Nullable [] indices, Status @Nullable [] statuses)
      throws MPIException {
    MpiException failure = null;
    Guard guard = Guard.WORLD;
    for (int i = 0; i < (indices == null ? requests.length : indices.length); i++) {
      Request request = requests[indices == null ? i : indices[i]];
      try {
        io.gangway.Status status = request == null ? null : request.collect();
        if (statuses != null) {
          statuses[i] = new Status(status, indices == null ? 0 : indices[i]);
        }
      } catch (MpiException e) {
        if (failure == null) {
          failure = e;
          guard = request.guard;
        }
      }
    }
    if (failure != null) {
      throw guard.raise(failure, ErrorClass.IN_STATUS);
    }
  }

  static Status[] statuses(Request[] requests) throws MPIException {
    Status[] statuses = new Status[requests.length];
    collect(requests, null, statuses);
    return statuses;
  }

  /**
   * Completes one request. Returns null if none is done, and an undefined index if none is active.
   */
  static @Nullable Status any(Request[] requests, boolean wait) throws MPIException {
    int[] done = done(requests, wait);
    if (done == null) {
      return new Status(null, MPI.UNDEFINED);
    }
    return done.length == 0 ? null : new Status(requests[done[0]].finish(), done[0]);
  }

  /** Completes the requests that are done. Returns null if none is active. */
  static Status @Nullable [] some(Request[] requests, boolean wait) throws MPIException {
    int[] done = done(requests, wait);
    if (done == null) {
      return null;
    }
    Status[] statuses = new Status[done.length];
    collect(requests, done, statuses);
    return statuses;
  }

  static int @Nullable [] indices(Status @Nullable [] statuses) {
    return statuses == null ? null : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
  }

  private static int @Nullable [] done(Request[] requests, boolean wait) throws MPIException {
    io.gangway.Request[] active = active(requests);
    if (active.length == 0) {
      return null;
    }
    int[] done = doneNow(requests);
    if (done.length > 0) {
      return done;
    }
    try {
      Waits.uninterrupted(
          () -> wait ? io.gangway.Request.awaitAny(active) : io.gangway.Request.testAny(active));
    } catch (MpiException | Guard.UserFailure e) {
      if (doneNow(requests).length == 0) {
        throw ofTheWait(e);
      }
    }
    return doneNow(requests);
  }

  private static MPIException ofTheWait(RuntimeException failure) throws MPIException {
    return failure instanceof MpiException cause
        ? Guard.WORLD.raise(cause)
        : new MPIException(failure);
  }

  private static int[] doneNow(Request[] requests) {
    int[] indices = new int[requests.length];
    int found = 0;
    for (int i = 0; i < requests.length; i++) {
      io.gangway.Request pending = requests[i] == null ? null : requests[i].pending;
      if (pending != null && pending.isDone()) {
        indices[found++] = i;
      }
    }
    return Arrays.copyOf(indices, found);
  }

  private static io.gangway.Request[] active(Request[] requests) throws MPIException {
    Job.requireRunning();
    io.gangway.Request[] active = new io.gangway.Request[requests.length];
    int found = 0;
    for (Request request : requests) {
      io.gangway.Request pending = request == null ? null : request.pending;
      if (pending != null) {
        active[found++] = pending;
      }
    }
    return found == active.length ? active : Arrays.copyOf(active, found);
  }
}
