package io.gangway.internal.core;

import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.internal.judge.Plan;
import io.gangway.internal.judge.Touch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches calls on the thread that makes them, as tracing and verifying do. The first group of
 * methods begins a call that may block, which {@link #returned} or {@link #failed} ends. Such calls
 * may nest. Each {@code comm} is a communicator.
 */
public interface Observer {
  default void sending(String operation, Handle comm, int peer, int tag, Payload data) {}

  default void receiving(String operation, Handle comm, int source, int tag, Payload room) {}

  /** The call that {@link #sending} has just begun also receives. */
  default void alsoReceiving(String operation, Handle comm, int source, int tag, Payload room) {}

  /** A call that sends and receives, for an observer that can take both halves at once. */
  default void exchanging(
      String operation,
      Handle comm,
      int peer,
      int sendTag,
      Payload data,
      int source,
      int tag,
      Payload room) {
    sending(operation, comm, peer, sendTag, data);
    alsoReceiving(operation, comm, source, tag, room);
  }

  default void probing(
      String operation, Handle comm, int source, int tag, boolean match, boolean waits) {}

  /** The call has ended with this message, if it has received or found one. */
  default void returned(@Nullable Status status) {}

  default void failed(Throwable failure) {}

  /**
   * A wait for all or any of the requests begins, or with no time a test. {@link #awaited} ends it.
   */
  default void awaiting(
      String operation, List<RequestState> requests, boolean any, long timeoutNanos) {}

  default void awaited(boolean allDone) {}

  /** A wait has returned at once, because its requests had finished. */
  default void awaitedNothing(String operation) {}

  /** A call that the library itself blocks in begins. {@link #unblocked} ends it. */
  default void blocking(String operation) {}

  default void unblocked() {}

  /** The blocking call that follows is a collective. */
  default void collective(Handle comm, int root, long bytes) {}

  /** The library is about to start an operation, or to be polled by a progress step. */
  default void starting() {}

  default void started(RequestState request) {}

  default void stepped() {}

  /** A matched probe has claimed a message. Returns the id for its receive's request. */
  default int matched(Object message, Handle comm, int source, int tag, long bytes) {
    return 0;
  }

  /** The receive of a claimed message is about to start. */
  default void receivingMatched(Object message, RequestState request, Payload room) {}

  /** A request has begun to probe for a message, which it will then claim. */
  default void expecting(RequestState probe) {}

  /** The program has learnt that a request has finished. */
  default void seen(RequestState request) {}

  /** The library has completed a request, which may be the first of one poll. */
  default void completing(RequestState request, boolean first) {}

  /** A request has its outcome, which no waiting thread has seen yet. */
  default void finished(RequestState request) {}

  /** The communicator that this thread creates next is told from others by this tag. */
  default void creatingWith(Object tag) {}

  default void created(Handle comm, @Nullable Handle parent) {}

  default void named(Handle comm, String name) {}

  /** The program has asked to finish, and MPI still works. */
  default void finishing() {}

  /** A failure is about to be printed, and to end the job. */
  default void aborting() {}

  /** Native code is about to get the chance to call MPI. */
  default void obscuring(String operation) {}

  // The rest are reported only while Observation.VERIFIES.

  /**
   * A valid collective on a communicator or window is about to start. If it blocks, this may wait
   * for the other ranks.
   */
  default void joining(
      String operation,
      Handle group,
      Plan plan,
      boolean blocks,
      List<Payload> read,
      List<Payload> written) {}

  /** A window has been made on a communicator. A dynamic one has a negative size. */
  default void exposed(Handle window, Handle comm, long bytes, int unit) {}

  /** A valid one-sided access is about to start. */
  default void accessing(
      String operation, Handle window, int rank, Touch touch, Payload source, Payload result) {}

  default void refusedAccess(MpiException refusal) {}

  /** The accesses to a rank, or to all for {@link Caller#NONE}, have completed at least here. */
  default void settled(Handle window, int rank, boolean remotely) {}

  /** A window has been posted to some ranks, or else an access to theirs has started. */
  default void grouped(Handle window, boolean posts, int[] ranks) {}
}
