package io.gangway;

import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.JoinedRequest;
import io.gangway.internal.messages.NativeBatch;
import io.gangway.internal.report.Errors;
import io.gangway.internal.trace.Recorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Persistent operations that start and finish as one, such as a halo exchange. Where there are many
 * short messages this is the fastest form, since it makes no request and no native call for each.
 *
 * <pre>{@code
 * try (RequestBatch halo =
 *     RequestBatch.of(world.receiveInit(ghost, left, TAG), world.sendInit(edge, right, TAG))) {
 *   for (int step = 0; step < steps; step++) {
 *     Request exchange = halo.start();
 *     computeInterior();
 *     exchange.await();
 *   }
 * }
 * }</pre>
 */
public final class RequestBatch extends Handle implements AutoCloseable {
  public static final String OPERATION = "MPI_Startall";

  /** Keeps those that the program dropped alive, and lets shutdown free them. */
  private static final Set<RequestBatch> OPEN = new HashSet<>();

  private final PersistentRequest[] members;

  /** The shim's copy of the members, unless they need a request each. */
  private final @Nullable NativeBatch direct;

  private Request[] parts = {};
  private @Nullable Request latest;

  private RequestBatch(PersistentRequest[] members) {
    this.members = members;
    boolean plain =
        !Recorder.ON && Arrays.stream(members).allMatch(PersistentRequest::isPlainMessage);
    direct = plain ? new NativeBatch(members) : null;
    for (PersistentRequest member : members) {
      member.retain();
      member.close();
    }
    OPEN.add(this);
  }

  /** Takes over these operations, which must be inactive. They count as closed from now on. */
  public static RequestBatch of(PersistentRequest... operations) {
    PersistentRequest[] members = operations.clone();
    try (Call call = Call.open("RequestBatch.of")) {
      if (new HashSet<>(Arrays.asList(members)).size() < members.length) {
        throw call.refuse(ErrorClass.REQUEST, "an operation is listed twice");
      }
      for (PersistentRequest member : members) {
        member.live(call);
        member.requireInactive();
      }
      return new RequestBatch(members);
    }
  }

  /**
   * Starts every operation ({@code MPI_Startall}). The request finishes when all have, and fails if
   * one does. It cannot be cancelled, and must finish before the next start.
   */
  public Request start() {
    Caller caller = Gate.enter(OPERATION);
    try {
      live(OPERATION);
      if (latest != null && !latest.isDoneUnderGate()) {
        throw Errors.refuse(
            OPERATION, ErrorClass.REQUEST, "await the previous start of " + this + " first");
      }
      Request request = direct != null ? direct.start() : startEach();
      latest = request;
      return request;
    } finally {
      Gate.leave(caller);
    }
  }

  private Request startEach() {
    for (PersistentRequest member : members) {
      if (member.isFreedByLibrary()) {
        throw NativeBatch.broken();
      }
    }
    parts = PersistentRequest.startEach(members);
    return JoinedRequest.of(OPERATION, List.of(parts));
  }

  /**
   * The status of the operation at this index, from the latest start, which must have succeeded.
   */
  public Status status(int index) {
    try (Call call = Call.open("RequestBatch.status")) {
      live(call);
      Objects.checkIndex(index, members.length);
      if (latest == null || !latest.isDone() || latest.failure() != null) {
        throw call.refuse(ErrorClass.REQUEST, "the latest start of " + this + " has not succeeded");
      }
      return direct != null ? direct.status(index) : parts[index].status();
    }
  }

  /** Frees the operations ({@code MPI_Request_free}), once the present start has finished. */
  @Override
  public void close() {
    closeHandle("MPI_Request_free");
  }

  public static void closeAll() {
    new ArrayList<>(OPEN).forEach(RequestBatch::close);
  }

  @Override
  public ErrorClass errorClass() {
    return ErrorClass.REQUEST;
  }

  @Override
  public int freeHandle() {
    OPEN.remove(this);
    if (direct != null) {
      direct.close();
    }
    Arrays.stream(members).forEach(PersistentRequest::release);
    return 0;
  }

  @Override
  public String toString() {
    return "the batch of " + members.length + " operations";
  }
}
