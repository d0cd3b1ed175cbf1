package io.gangway.internal.files;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.bridge.FileCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Engine;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Scope;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file's reads and writes: blocking, with a request, or split. Guarded by the gate. */
public final class FileTransfers {
  private final FileHandle file;
  private final Set<RequestState> open = new HashSet<>();

  @SuppressWarnings("ModifiedButNotUsed") // It keeps their memory alive.
  private final List<Transfer> failed = new ArrayList<>();

  /** What ends the split collective that is open, if one is. */
  private @Nullable Supplier<Status> split;

  FileTransfers(FileHandle file) {
    this.file = file;
  }

  public Status run(FileAccess kind, boolean writes, long offset, Span data) {
    String operation = kind.function(writes);
    try (Caller unused = Gate.enter(operation)) {
      admit(operation, kind, writes, offset, data);
      if (file.steps.needsPieces(kind, data.bytes)) {
        return file.steps.inPieces(operation, data, piece -> run(kind, writes, offset, piece));
      }
      Transfer transfer = new Transfer(file, operation, kind, writes, offset, data, true);
      Status status = transfer.complete(operation, FileCalls::access, kind, offset);
      if (kind.usesOwnPointer() && status.byteSize() < data.bytes) {
        file.pointers.seekPast(transfer.start, status.byteSize());
      }
      return status;
    }
  }

  public RequestState start(FileAccess kind, boolean writes, long offset, Span data) {
    String operation = kind.function(writes).replace("File_", "File_i");
    try (Call unused = Call.open(operation)) {
      admit(operation, kind, writes, offset, data);
      OpenRequests.admit(0);
      RequestState request = new RequestState(operation, RequestState.Kind.SIZED);
      request.bytes = data.bytes;
      if (kind.usesSharedPointer()) {
        // The pointer must move before this returns, and only the access itself can move it.
        finish(request, () -> run(kind, writes, offset, data));
      } else {
        launch(request, new Transfer(file, operation, kind, writes, offset, data, false));
      }
      Scope.capture(request);
      return request;
    }
  }

  /** Lists the access as open, unless it fails to start. */
  private void launch(RequestState request, Transfer transfer) {
    try {
      open.add(request);
      if (transfer.kind.isCollective() && !Quirk.ASYNC_FILE_COLLECTIVES_ARE_INDEPENDENT.applies()) {
        startCollective(request, transfer);
      } else {
        startIndependent(request, transfer);
      }
    } catch (RuntimeException | Error e) {
      open.remove(request);
      throw e;
    }
  }

  private void startIndependent(RequestState request, Transfer transfer) {
    Supplier<Status> access =
        () ->
            transfer.complete(request.operation, FileCalls::access, FileAccess.AT, transfer.start);
    Runnable task = () -> finish(request, access);
    if (transfer.kind.usesOwnPointer()) {
      file.pointers.seekPast(transfer.start, transfer.bytes);
    }
    // Inside callNative the caller keeps the gate, so it could never wait for the thread.
    if (!Engine.isRunning() || Caller.current().holds() > 1) {
      finish(request, access);
      return;
    }
    try {
      FileWorker.submit(task);
    } catch (OutOfMemoryError e) {
      finish(request, access);
    }
  }

  private void startCollective(RequestState request, Transfer transfer) {
    // The library's request is hidden behind the program's, whose failure can name the file.
    RequestState inner = new RequestState(request.operation, RequestState.Kind.SIZED);
    inner.bytes = request.bytes;
    // These are made now, since the heap may be full by the time that they are needed.
    Supplier<Status> outcome = () -> deliver(inner, transfer);
    inner.follower = done -> finish(request, outcome);
    Transfer.Shim start = FileCalls::start;
    long started = transfer.pass(start, transfer.kind, transfer.start);
    if (started < 0) {
      transfer.finish(request.operation, started);
    }
    OpenRequests.add(inner, started);
  }

  private Status deliver(RequestState inner, Transfer transfer) {
    RuntimeException failure = inner.failure();
    if (failure != null) {
      // After a failure, the library may not have withdrawn all of its requests to the system.
      failed.add(transfer);
      throw failure instanceof MpiException cause ? file.named(cause) : failure;
    }
    return transfer.finish(inner.operation, inner.status().byteSize());
  }

  /**
   * Runs the access under the gate, and finishes its request with the outcome, unless it has one.
   */
  private void finish(RequestState request, Supplier<Status> access) {
    try (Caller unused = Gate.lock(request.operation)) {
      try {
        if (!request.isDone()) {
          request.succeed(access.get());
        }
      } catch (RuntimeException | Error e) {
        request.fail(e);
      }
      open.remove(request);
    }
  }

  public void begin(FileAccess kind, boolean writes, long offset, Span data) {
    String operation = kind.function(writes) + "_begin";
    try (Call call = Call.open(operation)) {
      admit(operation, kind, writes, offset, data);
      FileAccess standIn =
          Quirk.SPLIT_FILE_COLLECTIVES_FAIL.applies() ? kind.standInForSplit(writes) : null;
      if (standIn != null || file.steps.needsPieces(kind, data.bytes)) {
        Status early = run(standIn != null ? standIn : kind, writes, offset, data);
        split = () -> early;
        return;
      }
      Transfer transfer = new Transfer(file, operation, kind, writes, offset, data, false);
      Transfer.Shim end =
          (which, out, handle, at, address, count, type) ->
              FileCalls.end(which, out, handle, address);
      split = () -> transfer.complete(kind.function(writes) + "_end", end, kind, offset);
      int outcome = file.blocking(call, () -> (int) transfer.pass(FileCalls::begin, kind, offset));
      if (outcome < 0) {
        split = null;
        transfer.finish(operation, outcome);
      }
    }
  }

  public Status end() {
    try (Call call = Call.open("ParallelFile.endSplit")) {
      file.live(call);
      Supplier<Status> ending = split;
      if (ending == null) {
        throw file.refuse(call.operation(), ErrorClass.IO, "no split collective has begun");
      }
      split = null;
      return ending.get();
    }
  }

  boolean isSplit() {
    return split != null;
  }

  /** Begins a call that MPI forbids while accesses are open, once those have finished. */
  Call settle(String operation) {
    while (true) {
      List<RequestState> unfinished;
      try (Call call = Call.open(operation)) {
        file.live(call);
        requireNoSplit(operation);
        if (open.isEmpty()) {
          return Call.open(operation);
        }
        unfinished = List.copyOf(open);
      }
      Completion.untilAllDone(unfinished, Waiter.FOREVER, false);
    }
  }

  /** Throws unless the file allows this access. */
  private void admit(String operation, FileAccess kind, boolean writes, long offset, Span data) {
    file.pointers.requireUsable(operation, kind.usesSharedPointer());
    file.requireMode(operation, writes);
    if (!writes) {
      data.requireWritable(operation);
    }
    if (kind.isCollective()) {
      requireNoSplit(operation);
    }
    file.pointers.requireOffset(operation, offset);
    file.pointers.requireWholeElements(operation, data);
  }

  private void requireNoSplit(String operation) {
    if (isSplit()) {
      throw file.refuse(operation, ErrorClass.IO, "a split collective is open: call endSplit()");
    }
  }
}
