package io.gangway;

import io.gangway.bridge.RequestCalls;
import io.gangway.internal.core.Activity;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.core.RequestFuture;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.job.Shutdown;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.messages.OverrunGuard;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Notices;
import io.gangway.internal.tracing.Tracing;
import io.gangway.internal.types.Staging;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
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

  /** Which parts of MPI's status mean something, and whether the operation can be cancelled. */
  public enum Kind {
    SEND,
    RECEIVE,
    /** Only the status's size is defined, as for a file access. */
    SIZED,
    OTHER
  }

  private static final VarHandle DONE = doneHandle();

  // Everything here is guarded by the gate; the outcome is published by `done`.
  public String operation;
  public Kind kind;
  public int peer = Caller.NONE;
  public int tag = Caller.NONE;
  public long bytes = -1;
  public @Nullable Communicator communicator;

  /** The library's request, or 0 for an operation that Gangway completes itself. */
  public long handle;

  /** The place in {@link OpenRequests}. */
  public int slot;

  /** What the trace knows it as, or 0. */
  public int traceId;

  /** The last list of requests to test that included this one. */
  public long listedIn;

  /** The message's memory, which this reference keeps alive, and its staging. */
  public @Nullable Data data;

  public @Nullable Block stage;
  public @Nullable Attachment attachment;
  public @Nullable Waiter waiter;

  /** Called under the gate when this finishes. It may start operations but not wait for any. */
  public @Nullable Consumer<Request> follower;

  public @Nullable RequestFuture future;
  public boolean cancelAsked;

  /** Whether the library must test it by itself, and not as one of a list. */
  public boolean testedAlone;

  /** Whether a wait or test has handed the outcome to the program. */
  public boolean collected;

  private Status status = Status.EMPTY;
  private @Nullable RuntimeException failure;

  private boolean done;

  public Request(String operation, Kind kind) {
    this.operation = operation;
    this.kind = kind;
  }

  private static VarHandle doneHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(Request.class, "done", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Request.done", e);
    }
  }

  /** Waits until the operation has finished ({@code MPI_Wait}), and throws if it failed. */
  public final Status await() {
    Completion.await(this, Waiter.FOREVER, true);
    return collect();
  }

  /** Like {@link #await()}, but returns nothing once the time has passed. */
  public final Optional<Status> await(Duration timeout) {
    return outcomeIf(Completion.await(this, Waiter.nanos(timeout), true));
  }

  /** Polls once, and returns the status if the operation has finished ({@code MPI_Test}). */
  public final Optional<Status> test() {
    return outcomeIf(Completion.await(this, 0, false));
  }

  /** Whether the operation is known to have finished or failed. This makes no MPI call. */
  public final boolean isDone() {
    return (boolean) DONE.getAcquire(this);
  }

  /**
   * Asks to withdraw a receive ({@code MPI_Cancel}). Wait for the request afterwards: {@link
   * Status#isCancelled} tells whether a message came first. A send always goes on, because
   * libraries cannot withdraw one reliably and MPI 4 deprecates trying. Other operations refuse.
   */
  public final void cancel() {
    if (isDone()) {
      return;
    }
    try (Call call = Call.open("MPI_Cancel")) {
      if (kind != Kind.SEND && kind != Kind.RECEIVE) {
        throw call.refuse(ErrorClass.REQUEST, operation + " cannot be cancelled");
      }
      withdrawIfReceive();
    }
  }

  /**
   * A future that completes with this request, with no further call by the program. Its callbacks
   * run on Gangway's callback threads, and may block or call MPI. Cancelling it calls {@link
   * #cancel}, and succeeds only if that does.
   */
  public final CompletableFuture<Status> toFuture() {
    return RequestFuture.of(this);
  }

  /** Waits for all of them ({@code MPI_Waitall}), then throws the first failure, if any. */
  public static void awaitAll(Request... requests) {
    Completion.all(requests, Waiter.FOREVER);
  }

  /** Like {@link #awaitAll(Request...)}. */
  public static void awaitAll(Collection<? extends Request> requests) {
    awaitAll(requests.toArray(new Request[0]));
  }

  /** Like {@link #awaitAll(Request...)}, but returns false once the time has passed. */
  public static boolean awaitAll(Duration timeout, Request... requests) {
    return Completion.all(requests, Waiter.nanos(timeout));
  }

  /** Polls once, and tells whether all have finished ({@code MPI_Testall}). */
  public static boolean testAll(Request... requests) {
    return Completion.all(requests, 0);
  }

  /**
   * Waits for one that no wait or test has reported yet ({@code MPI_Waitany}), and returns its
   * index, or {@link #NONE} if all have been reported. A failure is reported by throwing it.
   */
  public static int awaitAny(Request... requests) {
    return Completion.any(requests, Waiter.FOREVER);
  }

  /** Like {@link #awaitAny(Request...)}, but returns {@link #NONE} once the time has passed. */
  public static int awaitAny(Duration timeout, Request... requests) {
    return Completion.any(requests, Waiter.nanos(timeout));
  }

  /** Like {@link #awaitAny(Request...)}, but polls only once ({@code MPI_Testany}). */
  public static int testAny(Request... requests) {
    return Completion.any(requests, 0);
  }

  /**
   * Waits for at least one that has not been reported yet ({@code MPI_Waitsome}), and returns the
   * indices of all such, or none if all have been reported. A failure is thrown by the first call
   * that has no success to report.
   */
  public static int[] awaitSome(Request... requests) {
    return Completion.some(requests, Waiter.FOREVER);
  }

  /** Like {@link #awaitSome(Request...)}, but returns none once the time has passed. */
  public static int[] awaitSome(Duration timeout, Request... requests) {
    return Completion.some(requests, Waiter.nanos(timeout));
  }

  /** Like {@link #awaitSome(Request...)}, but polls only once ({@code MPI_Testsome}). */
  public static int[] testSome(Request... requests) {
    return Completion.some(requests, 0);
  }

  /** The handle for a list that the shim tests: negated, if it must be tested by itself. */
  public final long listedHandle() {
    return testedAlone ? -handle : handle;
  }

  /** Like {@link #isDone}, without the ordering that the gate already gives. */
  public final boolean isDoneUnderGate() {
    return done;
  }

  /** Notes who the operation is with, for counters and reports. */
  public final void address(Communicator on, int peerRank, int messageTag, long messageBytes) {
    communicator = on;
    peer = peerRank;
    tag = messageTag;
    bytes = messageBytes;
  }

  /** Makes a finished request, which the program has never seen, ready for another operation. */
  public final void reuse(String newOperation, Kind newKind) {
    operation = newOperation;
    kind = newKind;
    cancelAsked = false;
    collected = false;
    status = Status.EMPTY;
    failure = null;
    DONE.set(this, false);
  }

  public final void withdrawIfReceive() {
    if (kind == Kind.RECEIVE && !isDone() && !cancelAsked) {
      cancelAsked = true;
      withdraw();
    }
  }

  /** Starts to cancel a receive. Operations that Gangway completes itself override this. */
  public void withdraw() {
    Errors.check(RequestCalls.cancel(handle), "MPI_Cancel");
    Activity.stir();
  }

  /** Finishes with what the shim reported. It never throws, since MPI has freed the request. */
  public final void complete(int record, long size, long handleLeft, long envelope, long verdict) {
    handle = handleLeft;
    try {
      Tracing.completing(this, record);
      takeOutcome(size, envelope, verdict);
    } catch (RuntimeException | Error e) {
      failUnexpectedly(e);
    }
  }

  private void failUnexpectedly(Throwable cause) {
    if (done) {
      Notices.print("what was to follow " + this + " failed", cause);
    } else {
      MpiException unexpected =
          Errors.refuse(operation, ErrorClass.OTHER, "completing it threw " + cause);
      unexpected.initCause(cause);
      fail(unexpected);
    }
  }

  private void takeOutcome(long size, long envelope, long verdict) {
    Data memory = data;
    if (Outcomes.error(verdict) != 0) {
      fail(Errors.fromCode(Outcomes.error(verdict), operation));
    } else if (kind == Kind.SEND || kind == Kind.OTHER) {
      succeed(Status.EMPTY);
    } else if (kind == Kind.SIZED || memory == null) {
      long itemBytes = memory == null ? 1 : memory.type.size();
      succeed(Status.of(Communicator.ANY_SOURCE, Communicator.ANY_TAG, size, itemBytes));
    } else if (cancelAsked && Outcomes.isCancelled(verdict)) {
      succeed(Status.CANCELLED);
    } else if (size > memory.bytes) {
      fail(OverrunGuard.tooLong(operation, memory));
    } else {
      succeed(Objects.requireNonNull(communicator).received(envelope, size, memory));
    }
  }

  /** Finishes successfully. A stage is copied back as far as the status's size says. */
  public final void succeed(Status outcome) {
    status = outcome;
    if (stage != null) {
      Staging.copyOut(Objects.requireNonNull(data), stage, 0, outcome.byteSize());
    }
    if (attachment != null) {
      try {
        attachment.succeeded(outcome);
      } catch (RuntimeException e) {
        fail(e);
        return;
      }
    }
    finish();
  }

  /** Finishes with a failure. MPI must be done with the memory. */
  public final void fail(RuntimeException cause) {
    failure = cause;
    Shutdown.noteFailure(this, cause);
    finish();
  }

  private void finish() {
    if (stage != null) {
      BlockPool.give(stage);
      stage = null;
    }
    Attachment held = attachment;
    if (held != null) {
      attachment = null;
      held.release();
    }
    data = null;
    Tracing.finished(this);
    DONE.setRelease(this, true);
    if (waiter != null) {
      Waiter.wake(waiter);
      waiter = null;
    }
    if (future != null) {
      future.requestFinished();
    }
    if (follower != null) {
      follower.accept(this);
    }
  }

  /** Why a finished request failed, or null. */
  public final @Nullable RuntimeException failure() {
    return failure;
  }

  /** The status of a finished request, without handing it to the program. */
  public final Status status() {
    return status;
  }

  /** Hands a finished request's outcome to the program. */
  public final Status collect() {
    collected = true;
    RuntimeException cause = failure;
    if (cause == null) {
      return status;
    }
    if (cause.getClass() == MpiException.class) {
      // It was built on whichever thread happened to poll.
      cause.fillInStackTrace();
    }
    throw cause;
  }

  private Optional<Status> outcomeIf(boolean finished) {
    return finished ? Optional.of(collect()) : Optional.empty();
  }

  @Override
  public String toString() {
    return Caller.describe(operation, peer, tag, bytes);
  }
}
