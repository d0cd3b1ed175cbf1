package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Notices;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Statuses;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operation that may finish later. Guarded by the gate; {@link #isDone} publishes its end. */
public class RequestState {
  static final int UNLISTED = -1;

  @SuppressWarnings("StaticAssignmentOfThrowable") // It is for when no other can be made.
  private static final RuntimeException NO_MEMORY =
      Errors.refuse("MPI_Test", ErrorClass.NO_MEMORY, "the heap was full as the request ended");

  static {
    // Starting a class allocates, and is never tried again. A full heap must not stop what waits
    // for a request or publishes it, so their classes start before the first one does.
    VarHandle.releaseFence();
    Objects.requireNonNull(Statuses.EMPTY);
    OtherThreads.prepare();
  }

  /** Which parts of MPI's status mean something, and whether the operation can be cancelled. */
  public enum Kind {
    SEND,
    RECEIVE,
    /** Only the status's size is defined, as for a file access. */
    SIZED,
    OTHER
  }

  public final Kind kind;
  public String operation;
  public @Nullable Handle communicator;

  // What was asked for, and after a receive what came.
  public int peer;
  public int tag;
  public long bytes;

  /** The place in the {@link RequestTable}, while the library has a request for it. */
  int slot = UNLISTED;

  /** What an observer knows it as, or 0. */
  public int traceId;

  /** The row of the trace's totals that gets a receive's bytes. It fits into the padding. */
  public char traceRow;

  public @Nullable Attachment attachment;
  @Nullable Waiter waiter;
  @Nullable RequestFuture future;

  /** Called under the gate when this finishes. It may start operations but not wait for any. */
  public @Nullable Consumer<RequestState> follower;

  public boolean cancelAsked;

  /** Whether the program has let go of a receive, and still wants its message. */
  public boolean freed;

  /** Whether a wait or test has handed the outcome to the program. */
  public boolean collected;

  /**
   * Whether the program has given up on its future. It only decides a notice, so races are fine.
   */
  public boolean forsaken;

  /** Null if the status is to be built from the envelope and {@link #itemBytes}, or is empty. */
  private @Nullable Status status;

  private long itemBytes = -1;
  private @Nullable RuntimeException failure;
  private boolean done;

  public RequestState(String operation, Kind kind) {
    this(operation, kind, null, Caller.NONE, Caller.NONE, -1);
  }

  /** Stores here cost less than later ones, which pass through the collector's barriers. */
  public RequestState(
      String operation, Kind kind, @Nullable Handle communicator, int peer, int tag, long bytes) {
    this.operation = operation;
    this.kind = kind;
    this.communicator = communicator;
    this.peer = peer;
    this.tag = tag;
    this.bytes = bytes;
  }

  /** A request that had nothing to do. */
  public static RequestState finished(String operation) {
    RequestState request = new RequestState(operation, Kind.OTHER);
    request.finish();
    return request;
  }

  public final boolean isDone() {
    boolean finished = done;
    VarHandle.acquireFence();
    return finished;
  }

  /** Notes who the operation is with, for counters and reports. */
  public final void address(Handle on, int peerRank, int messageTag, long messageBytes) {
    communicator = on;
    peer = peerRank;
    tag = messageTag;
    bytes = messageBytes;
  }

  /** Makes a request that has succeeded, and that the program has never seen, ready for reuse. */
  public final void reuse(String newOperation) {
    operation = newOperation;
    cancelAsked = false;
    collected = false;
    status = null;
    itemBytes = -1;
    done = false;
  }

  public final void cancel() {
    if (!isDone()) {
      try (Call call = Call.open("MPI_Cancel")) {
        if (kind != Kind.SEND && kind != Kind.RECEIVE) {
          throw call.refuse(ErrorClass.REQUEST, operation + " cannot be cancelled");
        }
        withdrawIfReceive();
      }
    }
  }

  public final void withdrawIfReceive() {
    if (kind == Kind.RECEIVE && !done && !cancelAsked) {
      cancelAsked = true;
      withdraw();
    }
  }

  /** Starts to cancel the receives among the parts of an open request that stands for several. */
  protected void withdrawParts() {}

  /** Starts to cancel a receive. Operations that Gangway completes itself override this. */
  protected void withdraw() {
    OpenRequests.cancel(this);
  }

  /**
   * Takes in what the shim reported, ahead of {@link #finish}. If the JVM runs short of memory or
   * stack, as it can when it first loads some class, this throws and can be repeated.
   */
  final void accept(long size, long envelope, long verdict) {
    try {
      if (Outcomes.error(verdict) != 0) {
        throw failureOf(verdict);
      }
      long received = take(size, envelope, cancelAsked && Outcomes.isCancelled(verdict));
      if (attachment != null) {
        attachment.succeeded(received);
      }
    } catch (RuntimeException | Error e) {
      if (isShortage(e)) {
        throw e;
      }
      noteFailure(e);
    }
  }

  /** Whether the JVM lacked memory or stack. Linking a lambda wraps that in an InternalError. */
  static boolean isShortage(Throwable thrown) {
    Throwable cause = thrown instanceof InternalError ? thrown.getCause() : thrown;
    return cause instanceof OutOfMemoryError || cause instanceof StackOverflowError;
  }

  private MpiException failureOf(long verdict) {
    if (attachment != null && Outcomes.isFreed(verdict)) {
      attachment.handleFreed();
    }
    return Errors.fromCode(Outcomes.error(verdict), operation);
  }

  /** Takes in a success, and returns the bytes received. What this throws is the failure. */
  protected long take(long size, long envelope, boolean cancelled) {
    if (kind == Kind.SIZED) {
      received(Ranks.ANY_SOURCE, Ranks.ANY_TAG, size, 1);
    }
    return 0;
  }

  /** Notes what the status is to say. */
  protected final void received(int source, int messageTag, long size, long bytesPerItem) {
    peer = source;
    tag = messageTag;
    bytes = size;
    itemBytes = bytesPerItem;
  }

  protected final void setStatus(Status outcome) {
    status = outcome;
  }

  /** Gives up what only MPI needed. */
  protected void release() {}

  public final void succeed(Status outcome) {
    status = outcome;
    finish();
  }

  /** Finishes with a failure. MPI must be done with the memory. */
  public final void fail(Throwable cause) {
    noteFailure(cause);
    finish();
  }

  private void noteFailure(Throwable cause) {
    try {
      failure =
          cause instanceof RuntimeException known
              ? known
              : Errors.refuse(operation, ErrorClass.OTHER, "completing it threw " + cause, cause);
      Ending.noteFailure(this);
    } catch (VirtualMachineError e) {
      failure = failure != null ? failure : NO_MEMORY;
    }
  }

  /** Gives up the memory and publishes the outcome. */
  public final void finish() {
    try {
      release();
      Attachment held = attachment;
      if (held != null) {
        attachment = null;
        held.release();
      }
      Observation.observer().finished(this);
    } catch (RuntimeException e) {
      noteFailure(e);
    } catch (VirtualMachineError e) {
      // The message is whole. Only a record of the trace is lost.
    }
    publish();
  }

  private void publish() {
    VarHandle.releaseFence();
    done = true;
    if (waiter != null || future != null || follower != null) {
      tell();
    }
  }

  /** Fails a request that MPI has not completed, and so keeps its memory. */
  final void abandon(RuntimeException cause) {
    failure = cause;
    collected = true;
    publish();
  }

  private void tell() {
    if (waiter != null) {
      waiter.wake();
      waiter = null;
    }
    try {
      if (future != null) {
        future.requestFinished();
      }
      if (follower != null) {
        follower.accept(this);
      }
    } catch (RuntimeException e) {
      Notices.print("what was to follow " + this + " failed", e);
    }
  }

  /** Whether the program has had the outcome, or gets it through a future. */
  public final boolean isWatched() {
    return collected || future != null;
  }

  /** Whether the library has a request for it. */
  public final boolean isListed() {
    return slot != UNLISTED;
  }

  public final boolean hasFuture() {
    return future != null;
  }

  /** The operations that this stands for, if there are several. */
  public List<RequestState> parts() {
    return List.of();
  }

  /** Notes that the program gets the outcome of this finished request. */
  final void markCollected() {
    collected = true;
    Observation.observer().seen(this);
  }

  /** Why a finished request failed, or null. */
  public final @Nullable RuntimeException failure() {
    return failure;
  }

  public final boolean isCancelled() {
    return status != null && status.isCancelled();
  }

  /** The status of a finished request, without handing it to the program. */
  public final Status status() {
    if (status != null) {
      return status;
    }
    return itemBytes < 0 ? Statuses.EMPTY : Statuses.of(peer, tag, bytes, itemBytes);
  }

  /** Hands a finished request's outcome to the program. */
  public final Status collect() {
    check();
    return status();
  }

  /** Like {@link #collect}, and makes no status. */
  public final void check() {
    markCollected();
    RuntimeException cause = failure;
    if (cause == null) {
      return;
    }
    if (cause.getClass() == MpiException.class) {
      // It was built on whichever thread happened to poll.
      cause.fillInStackTrace();
    }
    throw cause;
  }

  /** Waits until this has finished, whatever interrupts come, and collects it. */
  public final Status awaitUninterruptibly() {
    awaitEnd(Observation.ON);
    return collect();
  }

  /**
   * MPI is using the caller's memory, so no interrupt ends this wait. A full heap does so only if a
   * poll itself needs memory, since the wait might otherwise never end.
   *
   * @param reports false for a part of a call that the observer knows of
   */
  public final void awaitEnd(boolean reports) {
    do {
      try {
        Completion.await(this, Waiter.FOREVER, false, reports);
      } catch (OutOfMemoryError e) {
        // A first long wait loads classes, which polling alone does not.
        try (Caller unused = Gate.lock(operation)) {
          if (!done) {
            OpenRequests.test(this, Waiter.POLLS);
          }
        }
      }
    } while (!isDone());
  }

  @Override
  public final String toString() {
    return Caller.describe(operation, peer, tag, bytes);
  }
}
