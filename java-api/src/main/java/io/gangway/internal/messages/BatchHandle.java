package io.gangway.internal.messages;

import io.gangway.ErrorClass;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.JoinedRequest;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.report.Errors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Persistent operations that are started and awaited as one. */
public final class BatchHandle extends Handle {
  static final String OPERATION = "MPI_Startall";

  /** Keeps those that the program dropped alive, and lets shutdown free them. */
  private static final Set<BatchHandle> OPEN = new HashSet<>();

  private final PersistentHandle[] members;

  /** The shim's copy of the members, unless they need a request each. */
  private final @Nullable NativeBatch direct;

  private RequestState[] parts = {};
  private @Nullable RequestState latest;

  private BatchHandle(PersistentHandle[] members) {
    super(ErrorClass.REQUEST);
    this.members = members;
    boolean plain =
        !Observation.isOn()
            && Arrays.stream(members)
                .allMatch(
                    one ->
                        one instanceof PersistentMessage message
                            && message.mode != SendMode.BUFFERED);
    direct =
        plain
            ? new NativeBatch(Arrays.copyOf(members, members.length, PersistentMessage[].class))
            : null;
    for (PersistentHandle member : members) {
      member.retain();
      member.closeHandle("MPI_Request_free");
    }
    OPEN.add(this);
  }

  public static BatchHandle of(PersistentHandle[] members) {
    try (Call call = Call.open("RequestBatch.of")) {
      if (new HashSet<>(Arrays.asList(members)).size() < members.length) {
        throw call.refuse(ErrorClass.REQUEST, "an operation is listed twice");
      }
      for (PersistentHandle member : members) {
        member.live(call);
        member.requireInactive();
      }
      return new BatchHandle(members);
    }
  }

  public RequestState start() {
    Caller caller = Gate.enter(OPERATION);
    try {
      live(OPERATION);
      if (latest != null && !latest.isDone()) {
        throw Errors.refuse(
            OPERATION, ErrorClass.REQUEST, "await the previous start of " + this + " first");
      }
      RequestState request = direct != null ? direct.start() : startEach();
      latest = request;
      return request;
    } finally {
      Gate.leave(caller);
    }
  }

  private RequestState startEach() {
    for (PersistentHandle member : members) {
      if (member.isFreedByLibrary()) {
        throw NativeBatch.broken();
      }
    }
    parts = PersistentHandle.startEach(members);
    return JoinedRequest.of(OPERATION, List.of(parts));
  }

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

  public void close() {
    closeHandle("MPI_Request_free");
  }

  public static void closeAll() {
    new ArrayList<>(OPEN).forEach(BatchHandle::close);
  }

  @Override
  public int freeHandle() {
    OPEN.remove(this);
    if (direct != null) {
      direct.close();
    }
    Arrays.stream(members).forEach(PersistentHandle::release);
    return 0;
  }

  @Override
  public String toString() {
    return "the batch of " + members.length + " operations";
  }
}
