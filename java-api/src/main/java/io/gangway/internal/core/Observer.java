package io.gangway.internal.core;

import io.gangway.Status;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches one thread's calls, as tracing does. The first group of methods begins a call that may
 * block, which {@link #returned} or {@link #failed} ends. Such calls may nest. Each {@code comm} is
 * a communicator.
 */
public interface Observer {
  default void sending(String operation, Handle comm, int peer, int tag, long bytes) {}

  default void receiving(String operation, Handle comm, int source, int tag, long room) {}

  /** The call that {@link #sending} has just begun also receives. */
  default void alsoReceiving(int source, int tag, long room) {}

  default void probing(
      String operation, Handle comm, int source, int tag, boolean match, boolean waits) {}

  /** The call has ended with this message, if it has received or found one. */
  default void returned(@Nullable Status status) {}

  default void failed(Throwable failure) {}

  /** A wait for all or any of the requests begins, or a test. {@link #awaited} ends it. */
  default void awaiting(
      String operation, List<RequestState> requests, boolean any, boolean tests) {}

  default void awaited(List<RequestState> requests, boolean allDone) {}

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
  default int matched(Handle comm, int source, int tag, long bytes) {
    return 0;
  }

  /** The library has completed a request, which may be the first of one poll. */
  default void completing(RequestState request, boolean first) {}

  /** A request has its outcome, which no waiting thread has seen yet. */
  default void finished(RequestState request) {}

  /** The communicator that this thread creates next is told from others by this tag. */
  default void creatingWith(Object tag) {}

  default void created(Handle comm, @Nullable Handle parent) {}

  default void named(Handle comm, String name) {}
}
