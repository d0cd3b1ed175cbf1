package io.gangway;

import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.RequestFuture;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import java.time.Duration;
import java.util.AbstractList;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has started and may not have finished ({@code MPI_Request}). Leave its memory
 * alone until it has. Any thread may wait for it, any number of times.
 *
 * <p>A request may be dropped: Gangway keeps its memory alive and completes it. Waits honour
 * interrupts with {@link MpiInterruptedException}; after that or a time-out the request is valid.
 */
public class Request {
  /** What {@link #awaitAny} and {@link #testAny} return when they have no request to report. */
  public static final int NONE = -1;

  final RequestState state;

  Request(RequestState state) {
    this.state = state;
  }

  /**
   * Wraps what a collective returns in its asynchronous form. Start the operation in the argument:
   * Java allocates the object first, so a full heap cannot lose what has started.
   */
  Request(@Nullable Object started) {
    this((RequestState) Objects.requireNonNull(started));
  }

  /** Waits until the operation has finished ({@code MPI_Wait}), and throws if it failed. */
  public final Status await() {
    Completion.await(state, Waiter.FOREVER, true);
    return state.collect();
  }

  /** Like {@link #await()}, but returns nothing once the time has passed. */
  public final Optional<Status> await(Duration timeout) {
    return outcomeIf(Completion.await(state, Waiter.nanos(timeout), true));
  }

  /** Polls once, and returns the status if the operation has finished ({@code MPI_Test}). */
  public final Optional<Status> test() {
    return outcomeIf(Completion.await(state, 0, false));
  }

  /** Whether the operation is known to have finished or failed. This makes no MPI call. */
  public final boolean isDone() {
    boolean done = state.isDone();
    if (done) {
      Observation.observer().seen(state);
    }
    return done;
  }

  /**
   * Asks to withdraw a receive ({@code MPI_Cancel}). Wait for the request afterwards: {@link
   * Status#isCancelled} tells whether a message came first. A send always goes on, because
   * libraries cannot withdraw one reliably and MPI 4 deprecates trying. Other operations refuse.
   */
  public final void cancel() {
    state.cancel();
  }

  /**
   * Says that nobody will wait for this, and that it is to finish all the same ({@code
   * MPI_Request_free}). This matters only for a receive: {@link Mpi#finish} gives it the shutdown
   * time-out, like a send, instead of cancelling it at once.
   */
  public final void free() {
    state.freed = true;
  }

  /**
   * A future that completes with this request, with no further call by the program. Its callbacks
   * run on Gangway's callback threads, and may block or call MPI. Cancelling it calls {@link
   * #cancel}, and succeeds only if that does. A time-out, also from {@code orTimeout}, leaves the
   * request open: keep it, and wait for it again or cancel it.
   */
  public final CompletableFuture<Status> toFuture() {
    return RequestFuture.of(state);
  }

  /** Waits for all of them ({@code MPI_Waitall}), then throws the first failure, if any. */
  public static void awaitAll(Request... requests) {
    Completion.all(new States(requests), Waiter.FOREVER);
  }

  /** Like {@link #awaitAll(Request...)}. */
  public static void awaitAll(Collection<? extends Request> requests) {
    awaitAll(requests.toArray(new Request[0]));
  }

  /** Like {@link #awaitAll(Request...)}, but returns false once the time has passed. */
  public static boolean awaitAll(Duration timeout, Request... requests) {
    return Completion.all(new States(requests), Waiter.nanos(timeout));
  }

  /** Polls once, and tells whether all have finished ({@code MPI_Testall}). */
  public static boolean testAll(Request... requests) {
    return Completion.all(new States(requests), 0);
  }

  /**
   * Waits for one that no wait or test has reported yet ({@code MPI_Waitany}), and returns its
   * index, or {@link #NONE} if all have been reported. A failure is reported by throwing it.
   */
  public static int awaitAny(Request... requests) {
    return first(Completion.some(new States(requests), Waiter.FOREVER, 1));
  }

  /** Like {@link #awaitAny(Request...)}, but returns {@link #NONE} once the time has passed. */
  public static int awaitAny(Duration timeout, Request... requests) {
    return first(Completion.some(new States(requests), Waiter.nanos(timeout), 1));
  }

  /** Like {@link #awaitAny(Request...)}, but polls only once ({@code MPI_Testany}). */
  public static int testAny(Request... requests) {
    return first(Completion.some(new States(requests), 0, 1));
  }

  /**
   * Waits for at least one that has not been reported yet ({@code MPI_Waitsome}), and returns the
   * indices of all such, or none if all have been reported. A failure is thrown by the first call
   * that has no success to report.
   */
  public static int[] awaitSome(Request... requests) {
    return Completion.some(new States(requests), Waiter.FOREVER, requests.length);
  }

  /** Like {@link #awaitSome(Request...)}, but returns none once the time has passed. */
  public static int[] awaitSome(Duration timeout, Request... requests) {
    return Completion.some(new States(requests), Waiter.nanos(timeout), requests.length);
  }

  /** Like {@link #awaitSome(Request...)}, but polls only once ({@code MPI_Testsome}). */
  public static int[] testSome(Request... requests) {
    return Completion.some(new States(requests), 0, requests.length);
  }

  @Override
  public String toString() {
    return state.toString();
  }

  private Optional<Status> outcomeIf(boolean finished) {
    return finished ? Optional.of(state.collect()) : Optional.empty();
  }

  private static int first(int[] indices) {
    return indices.length == 0 ? NONE : indices[0];
  }

  /** The requests as the core sees them. It copies nothing, however long the array is. */
  private static final class States extends AbstractList<RequestState> {
    private final Request[] requests;

    States(Request[] requests) {
      this.requests = requests;
    }

    @Override
    public RequestState get(int index) {
      return requests[index].state;
    }

    @Override
    public int size() {
      return requests.length;
    }
  }
}
