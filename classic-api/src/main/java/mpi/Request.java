package mpi;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.MpiInterruptedException;
import io.gangway.PersistentRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A nonblocking operation: {@code MPI_Request}. Completing it makes it null, unless it is a {@link
 * Prequest}.
 */
public class Request implements Freeable {
  final Guard guard;

  /** The operation under way; none if this request is null or inactive. */
  io.gangway.@Nullable Request pending;

  @Nullable PersistentRequest persistent;

  Request(Guard guard, io.gangway.@Nullable Request pending) {
    this.guard = guard;
    this.pending = pending;
  }

  /**
   * Makes this request null; an operation under way still runs to its end: {@code
   * MPI_Request_free}.
   */
  @Override
  public void free() throws MPIException {
    PersistentRequest prepared = persistent;
    if (prepared != null) {
      guard.run(prepared::close);
    }
    if (pending != null) {
      pending.free();
    }
    persistent = null;
    pending = null;
  }

  /**
   * Asks to withdraw a receive, which must still be completed; a send goes on: {@code MPI_Cancel}.
   */
  public final void cancel() throws MPIException {
    io.gangway.Request active = pending;
    guard.run(
        () -> {
          if (active != null) {
            active.cancel();
          } else if (isNull()) {
            throw Guard.isNull(ErrorClass.REQUEST, "The request");
          }
        });
  }

  /** Tells whether this is {@code MPI_REQUEST_NULL}. */
  public final boolean isNull() {
    return pending == null && persistent == null;
  }

  /** Waits for the operation and returns its status: {@code MPI_Wait}. */
  public final Status waitStatus() throws MPIException {
    return new Status(finish(), 0);
  }

  /** Waits for the operation: {@code MPI_Wait}. */
  public final void waitFor() throws MPIException {
    finish();
  }

  /**
   * Completes the operation if it is done and returns its status, or else null: {@code MPI_Test}.
   */
  public final @Nullable Status testStatus() throws MPIException {
    return isDone() ? waitStatus() : null;
  }

  /**
   * Returns the status of a done operation, or else null, and leaves the request as it is: {@code
   * MPI_Request_get_status}.
   */
  public final @Nullable Status getStatus() throws MPIException {
    io.gangway.Request active = pending;
    return isDone() ? new Status(active == null ? null : guard.get(active::await), 0) : null;
  }

  /** Completes the operation if it is done, and tells whether it was: {@code MPI_Test}. */
  public final boolean test() throws MPIException {
    return testStatus() != null;
  }

  /** Waits for one request; the status holds its index: {@code MPI_Waitany}. */
  public static Status waitAnyStatus(Request[] requests) throws MPIException {
    return Objects.requireNonNull(Completions.any(requests, true));
  }

  /**
   * Waits for one request and returns its index, or {@link MPI#UNDEFINED} if none is active: {@code
   * MPI_Waitany}.
   */
  public static int waitAny(Request[] requests) throws MPIException {
    return waitAnyStatus(requests).getIndex();
  }

  /**
   * Completes one done request and returns its status, or null if none is done: {@code
   * MPI_Testany}.
   */
  public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
    return Completions.any(requests, false);
  }

  /**
   * Completes one done request and returns its index, or else {@link MPI#UNDEFINED}: {@code
   * MPI_Testany}.
   */
  public static int testAny(Request[] requests) throws MPIException {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.getIndex();
  }

  /** Waits for all requests and returns a status for each: {@code MPI_Waitall}. */
  public static Status[] waitAllStatus(Request[] requests) throws MPIException {
    Completions.allDone(requests, true);
    return Completions.statuses(requests);
  }

  /** Waits for all requests: {@code MPI_Waitall}. */
  public static void waitAll(Request[] requests) throws MPIException {
    Completions.awaitAndForget(requests);
  }

  /**
   * Completes all requests if all are done and returns their statuses, or else null: {@code
   * MPI_Testall}.
   */
  public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
    return Completions.allDone(requests, false) ? Completions.statuses(requests) : null;
  }

  /** Completes all requests if all are done, and tells whether they were: {@code MPI_Testall}. */
  public static boolean testAll(Request[] requests) throws MPIException {
    return testAllStatus(requests) != null;
  }

  /**
   * Waits for at least one request and returns their statuses, or null if none is active: {@code
   * MPI_Waitsome}.
   */
  public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
    return Completions.some(requests, true);
  }

  /**
   * Waits for at least one request and returns their indices, or null if none is active: {@code
   * MPI_Waitsome}.
   */
  public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
    return Completions.indices(waitSomeStatus(requests));
  }

  /**
   * Completes the done requests and returns their statuses, or null if none is active: {@code
   * MPI_Testsome}.
   */
  public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
    return Completions.some(requests, false);
  }

  /**
   * Completes the done requests and returns their indices, or null if none is active: {@code
   * MPI_Testsome}.
   */
  public static int @Nullable [] testSome(Request[] requests) throws MPIException {
    return Completions.indices(testSomeStatus(requests));
  }

  /** Waits for the operation and forgets it; its failure is thrown as the API threw it. */
  final io.gangway.@Nullable Status collect() throws MPIException {
    io.gangway.Request active = pending;
    if (active == null) {
      return null;
    }
    pending = null;
    try {
      return active.await();
    } catch (MpiInterruptedException e) {
      return Waits.uninterrupted(active::await);
    } catch (Guard.UserFailure e) {
      throw e.thrown();
    }
  }

  final io.gangway.@Nullable Status finish() throws MPIException {
    try {
      return collect();
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  private boolean isDone() throws MPIException {
    return Completions.allDone(new Request[] {this}, false);
  }
}
