package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.PointToPointCalls;
import io.gangway.bridge.RequestCalls;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.messages.OverrunGuard;
import io.gangway.internal.messages.SendBuffer;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.quirks.VendorFaults;
import io.gangway.internal.report.Errors;
import io.gangway.internal.tracing.Tracing;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.WireType;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An operation that is prepared once and started many times, such as one from {@link
 * PointToPoint#sendInit}. Each start gives a new {@link Request}, which must finish before the next
 * start. Gangway keeps the memory alive until this is closed.
 */
public class PersistentRequest extends Handle implements AutoCloseable {
  /** Keeps those that the program dropped alive, and lets shutdown free them. */
  private static final Set<PersistentRequest> OPEN = new HashSet<>();

  private static long batches;

  /** What each start's request is like. It is never started itself. */
  public final Request pattern;

  private final @Nullable Attachment memory;
  private final Attachment activation = new Activation();
  private @Nullable Request active;
  private SendMode mode = SendMode.STANDARD;
  private boolean freed;

  /** The last {@link #startAll} that listed this. */
  private long listedIn;

  /** Takes over the handle, and the pattern's data, stage and attachment. Hold the gate. */
  public PersistentRequest(Request pattern, long handle) {
    this.pattern = pattern;
    this.handle = handle;
    this.memory = pattern.attachment;
    pattern.testedAlone =
        pattern.kind != Request.Kind.SEND && VendorFaults.listsHidePersistentFailures();
    OPEN.add(this);
  }

  public static PersistentRequest ofSend(Communicator comm, Data data, int peer, int tag, SendMode mode) {
    try (Call call = Call.open(mode.persistentName)) {
      long on = comm.checkSend(call.operation(), peer, tag);
      PersistentRequest send =
          ofMessage(
              new Request(call.operation(), Request.Kind.SEND),
              comm,
              data,
              peer,
              tag,
              (address, type) ->
                  PointToPointCalls.sendInit(
                      address, WireType.count(data), type, peer, tag, on, mode.ordinal()));
      send.mode = mode;
      return send;
    }
  }

  public static PersistentRequest ofReceive(Communicator comm, Data data, int source, int tag) {
    try (Call call = Call.open("MPI_Recv_init")) {
      long on = comm.checkReceive(call.operation(), source, tag);
      data.requireWritable(call.operation());
      return ofMessage(
          new Request(call.operation(), Request.Kind.RECEIVE),
          comm,
          data,
          source,
          tag,
          (address, type) ->
              PointToPointCalls.receiveInit(
                  address,
                  OverrunGuard.count(data),
                  type,
                  Communicator.nativeRank(source),
                  Communicator.nativeTag(tag),
                  on,
                  OverrunGuard.of(data)));
    }
  }

  private static PersistentRequest ofMessage(
      Request pattern, Communicator comm, Data data, int peer, int tag, LongBinaryOperator init) {
    long type = WireType.of(data, pattern.operation);
    if (peer == Communicator.NO_RANK) {
      return new PersistentRequest(pattern, 0);
    }
    Block stage = Sends.stage(data, false);
    long result = init.applyAsLong(Staging.address(data, stage), type);
    Sends.describe(pattern, comm, data, stage, peer, tag, result);
    return new PersistentRequest(pattern, result);
  }

  /** Starts the operation ({@code MPI_Start}). A send reads its data anew. */
  public final Request start() {
    Caller caller = Gate.enter("MPI_Start");
    try {
      live("MPI_Start");
      long began = Tracing.now();
      prepare();
      return started(handle == 0 ? 0 : RequestCalls.start(handle), began);
    } finally {
      Gate.leave(caller);
    }
  }

  /**
   * Starts them in order, with one native call ({@code MPI_Startall}), and returns their requests.
   * If one is refused, none starts.
   */
  public static Request[] startAll(PersistentRequest... operations) {
    Caller caller = Gate.enter("MPI_Startall");
    try {
      PersistentRequest[] listed = operations.clone();
      for (PersistentRequest operation : listed) {
        operation.live("MPI_Startall");
      }
      return startEach(listed);
    } finally {
      Gate.leave(caller);
    }
  }

  /** Starts them, even if they have been closed. Hold the gate. */
  public static Request[] startEach(PersistentRequest[] operations) {
    long began = Tracing.now();
    long batch = ++batches;
    Block handles = BlockPool.take((long) operations.length * Long.BYTES);
    try {
      LongBuffer list = handles.longs();
      for (int i = 0; i < operations.length; i++) {
        PersistentRequest operation = operations[i];
        if (operation.listedIn == batch) {
          throw operation.notInactive();
        }
        operation.listedIn = batch;
        operation.prepare();
        list.put(i, operation.handle);
      }
      RequestCalls.startAll(operations.length, handles.address());
      Request[] requests = new Request[operations.length];
      for (int i = 0; i < requests.length; i++) {
        requests[i] = operations[i].started(list.get(i), i == 0 ? began : Tracing.now());
      }
      return requests;
    } finally {
      BlockPool.give(handles);
    }
  }

  /** Frees the operation ({@code MPI_Request_free}), once its present start has finished. */
  @Override
  public final void close() {
    closeHandle("MPI_Request_free");
  }

  /** The request of the start that has not finished, if there is one. Hold the gate. */
  public final @Nullable Request active() {
    return active;
  }

  public static boolean anyOpen() {
    return !OPEN.isEmpty();
  }

  public static boolean anyOpenOn(Communicator comm) {
    return OPEN.stream().anyMatch(open -> comm.equals(open.pattern.communicator));
  }

  public static void closeAll() {
    RequestBatch.closeAll();
    for (PersistentRequest operation : new ArrayList<>(OPEN)) {
      operation.close();
    }
  }

  /** Refuses a start that cannot be made, and otherwise brings the staged memory up to date. */
  private void prepare() {
    requireInactive();
    if (handle == 0) {
      return;
    }
    Communicator comm = Objects.requireNonNull(pattern.communicator);
    SendBuffer.requireRoom(pattern.operation, comm, mode, pattern.bytes);
    if (pattern.stage != null && pattern.kind == Request.Kind.SEND) {
      Staging.copyIn(Objects.requireNonNull(pattern.data), pattern.stage);
    }
    if (memory != null) {
      memory.refill();
    }
  }

  public final void requireInactive() {
    if (active != null) {
      throw notInactive();
    }
  }

  /** Whether this is a send or receive whose start needs nothing but a staged copy. */
  public final boolean isPlainMessage() {
    return memory == null && pattern.kind != Request.Kind.OTHER && mode != SendMode.BUFFERED;
  }

  /** Notes that the operation has failed, and that the library has freed it, as Open MPI does. */
  public final void freedByLibrary() {
    freed = true;
    markFreed();
    releaseMemory();
  }

  public final boolean isFreedByLibrary() {
    return freed;
  }

  private MpiException notInactive() {
    return Errors.refuse(
        "MPI_Start", ErrorClass.REQUEST, "await the previous start of " + pattern + " first");
  }

  /** The request for a start that the shim has made, or for one with no rank if that is 0. */
  private Request started(long result, long began) {
    Request request = new Request(pattern.operation, pattern.kind);
    boolean sends = pattern.kind == Request.Kind.SEND;
    if (result == 0) {
      request.succeed(sends ? Status.EMPTY : Status.FROM_NO_RANK);
      return request;
    }
    handle = Errors.result(result, pattern.operation);
    Communicator comm = Objects.requireNonNull(pattern.communicator);
    request.address(comm, pattern.peer, pattern.tag, pattern.bytes);
    Tracing.started(request, began);
    request.data = pattern.data;
    request.attachment = activation;
    request.testedAlone = pattern.testedAlone;
    if (sends) {
      comm.countSent(pattern.peer, pattern.bytes);
    }
    active = request;
    retain();
    return OpenRequests.started(request, result);
  }

  /** Keeps the staged memory when one start finishes. */
  private final class Activation implements Attachment {
    @Override
    public void succeeded(Status status) {
      if (pattern.stage != null) {
        Staging.copyOut(Objects.requireNonNull(pattern.data), pattern.stage, 0, status.byteSize());
      }
      if (memory != null) {
        memory.succeeded(status);
      }
    }

    @Override
    public void release() {
      boolean freedByMpi = Objects.requireNonNull(active).handle == Constants.REQUEST_NULL;
      active = null;
      if (freedByMpi) {
        freedByLibrary();
      }
      PersistentRequest.this.release();
    }
  }

  @Override
  public final ErrorClass errorClass() {
    return ErrorClass.REQUEST;
  }

  @Override
  public final int freeHandle() {
    int error = handle == 0 ? 0 : RequestCalls.free(handle);
    releaseMemory();
    return error;
  }

  private void releaseMemory() {
    OPEN.remove(this);
    if (pattern.stage != null) {
      BlockPool.give(pattern.stage);
    }
    if (memory != null) {
      memory.release();
    }
  }

  @Override
  public String toString() {
    return "the persistent " + pattern;
  }
}
