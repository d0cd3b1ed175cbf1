package io.gangway.internal.messages;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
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
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Persistent operations that are started and awaited as one. Here each has its own request. */
public sealed class BatchHandle extends Handle permits NativeBatch {
  static final String OPERATION = "MPI_Startall";

  /** Keeps those that the program dropped alive, and lets shutdown free them. */
  private static final Set<BatchHandle> OPEN = new HashSet<>();

  final PersistentHandle[] members;
  private @Nullable RequestState latest;

  BatchHandle(PersistentHandle[] members) {
    super(ErrorClass.REQUEST);
    this.members = members;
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
      boolean plain = !Observation.ON && Arrays.stream(members).allMatch(NativeBatch::canHold);
      BatchHandle batch =
          plain
              ? new NativeBatch(Arrays.copyOf(members, members.length, PersistentMessage[].class))
              : new BatchHandle(members);
      for (PersistentHandle member : members) {
        member.retain();
        member.closeHandle("MPI_Request_free");
      }
      OPEN.add(batch);
      return batch;
    }
  }

  public RequestState start() {
    try (Caller unused = Gate.enter(OPERATION)) {
      live(OPERATION);
      if (latest != null && !latest.isDone()) {
        throw Errors.refuse(
            OPERATION, ErrorClass.REQUEST, "await the previous start of " + this + " first");
      }
      latest = startMembers();
      return latest;
    }
  }

  RequestState startMembers() {
    for (PersistentHandle member : members) {
      if (member.isFreedByLibrary()) {
        throw broken();
      }
    }
    return PersistentHandle.startEach(
            members, parts -> new JoinedRequest(OPERATION, List.of(parts)))
        .join();
  }

  static MpiException broken() {
    String reason = "the library has freed an operation that failed: make a new batch";
    return Errors.refuse(OPERATION, ErrorClass.REQUEST, reason);
  }

  public Status status(int index) {
    try (Call call = Call.open("RequestBatch.status")) {
      live(call);
      Objects.checkIndex(index, members.length);
      if (latest == null || !latest.isDone() || latest.failure() != null) {
        throw call.refuse(ErrorClass.REQUEST, "the latest start of " + this + " has not succeeded");
      }
      return statusOf(index);
    }
  }

  /** The status of a member after a start that succeeded. */
  Status statusOf(int member) {
    return Objects.requireNonNull(latest).parts().get(member).status();
  }

  public void close() {
    closeHandle("MPI_Request_free");
  }

  public static void closeAll() {
    List.copyOf(OPEN).forEach(BatchHandle::close);
  }

  @Override
  public int freeHandle() {
    OPEN.remove(this);
    Arrays.stream(members).forEach(PersistentHandle::release);
    return 0;
  }

  @Override
  public String toString() {
    return "the batch of " + members.length + " operations";
  }
}
