package io.gangway;

import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operation that is prepared once and started many times, such as one from {@link
 * PointToPoint#sendInit}. Each start gives a new {@link Request}, which must finish before the next
 * start. Gangway keeps the memory alive until this is closed.
 */
public class PersistentRequest implements AutoCloseable {
  final PersistentHandle prepared;

  PersistentRequest(PersistentHandle prepared) {
    this.prepared = prepared;
  }

  /** Wraps what a collective returns in its persistent form. */
  PersistentRequest(@Nullable Object prepared) {
    this((PersistentHandle) Objects.requireNonNull(prepared));
  }

  static PersistentHandle[] handles(PersistentRequest[] operations) {
    PersistentHandle[] handles = new PersistentHandle[operations.length];
    for (int i = 0; i < handles.length; i++) {
      handles[i] = operations[i].prepared;
    }
    return handles;
  }

  /** Starts the operation ({@code MPI_Start}). A send reads its data anew. */
  public final Request start() {
    return new Request(prepared.start());
  }

  /**
   * Starts them in order, with one native call ({@code MPI_Startall}), and returns their requests.
   * If one is refused, none starts.
   */
  public static Request[] startAll(PersistentRequest... operations) {
    return PersistentHandle.startAll(handles(operations), PersistentRequest::wrap);
  }

  private static Request[] wrap(RequestState[] states) {
    Request[] requests = new Request[states.length];
    for (int i = 0; i < requests.length; i++) {
      requests[i] = new Request(states[i]);
    }
    return requests;
  }

  /** Frees the operation ({@code MPI_Request_free}), once its present start has finished. */
  @Override
  public final void close() {
    prepared.closeHandle("MPI_Request_free");
  }

  @Override
  public String toString() {
    return prepared.toString();
  }
}
