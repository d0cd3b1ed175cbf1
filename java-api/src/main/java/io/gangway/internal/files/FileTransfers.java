package io.gangway.internal.files;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.SeekOrigin;
import io.gangway.Status;
import io.gangway.bridge.FileCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Scope;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.External32;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.WireType;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file's reads and writes, in every form. Guarded by the gate.
 *
 * <p>At the end of a file, collective reads and reads with holes report all that was asked for and
 * fill it with rubbish. So Gangway works out how much the file has, and delivers only that.
 */
public final class FileTransfers {

  /** An access that outlives its call, staged and ready for the library. */
  private final class Transfer {
    final FileAccess kind;
    final boolean writes;
    final Span given;

    /** What the library moves: the program's data, or its bytes in the file's representation. */
    final Span data;

    final Handle type;
    final @Nullable Block stage;
    final long address;
    final int count;
    final long bytes;

    /** A read is shortened to the whole items that the file has now. */
    Transfer(String operation, FileAccess kind, boolean writes, long offset, Span given) {
      this.kind = kind;
      this.writes = writes;
      this.given = given;
      data = represent(operation, writes, given);
      long items = data.count;
      if (!writes && !kind.usesSharedPointer() && data.bytes > 0) {
        long start = kind.usesOwnPointer() ? pointers.position(false) : offset;
        long present = pointers.bytesInFile(start, data.bytes);
        items = (present - present % given.type.size()) / data.type.size();
      }
      type = typeFor(operation, data, items);
      stage = Staging.stageIfNeeded(data, writes);
      address = Staging.address(data, stage);
      count = narrow(items);
      bytes = items * data.type.size();
      type.retain();
    }

    long pass(Shim function, FileAccess as, long offset) {
      return function.call(as.ordinal(), writes, file.handle, offset, address, count, type.handle);
    }

    Status finish(String operation, long moved) {
      type.release();
      return interpret(
          writes, given, data, conclude(operation, writes, data, stage, Math.min(moved, bytes)));
    }
  }

  /** One of the shim's ways to start an access. */
  private interface Shim {
    long call(int kind, boolean writes, long file, long offset, long data, int count, long type);
  }

  private final FileHandle file;
  private final FilePointers pointers;
  private final Set<RequestState> open = new HashSet<>();

  @SuppressWarnings("ModifiedButNotUsed") // It keeps their memory alive.
  private final List<Transfer> failed = new ArrayList<>();

  private @Nullable Transfer split;

  /** The result of a split collective that ran to its end as it began. */
  private @Nullable Status splitResult;

  FileTransfers(FileHandle file, FilePointers pointers) {
    this.file = file;
    this.pointers = pointers;
  }

  /** A blocking access. A write allocates nothing. */
  public Status run(FileAccess kind, boolean writes, long offset, Span given) {
    String operation = kind.function(writes);
    Caller caller = Gate.enter(operation);
    Span data = given;
    try {
      long handle = admit(operation, kind, writes, offset, given);
      data = represent(operation, writes, given);
      boolean placed = !writes && !kind.usesSharedPointer();
      long start = placed && kind.usesOwnPointer() ? pointers.position(false) : offset;
      boolean trusted = !kind.isCollective() && pointers.isGapless() && data.type.map.gapless;
      // The read is not shortened: the file may grow until every rank is in the call.
      boolean passesEnd =
          placed && !trusted && pointers.bytesInFile(start, data.bytes) < data.bytes;
      long items = data.count;
      Handle type = typeFor(operation, data, items);
      Block stage = passesEnd ? Staging.stage(data, false) : Staging.stageIfNeeded(data, writes);
      long address = Staging.address(data, stage);
      type.retain();
      int holds = file.beginBlocking(caller, operation, Caller.NONE, data.bytes);
      long moved =
          FileCalls.access(
              kind.ordinal(), writes, handle, offset, address, narrow(items), type.handle);
      file.endBlocking(caller, holds);
      type.release();
      if (passesEnd && moved > 0) {
        moved = Math.min(moved, pointers.bytesInFile(start, data.bytes));
      }
      Status status =
          interpret(writes, given, data, conclude(operation, writes, data, stage, moved));
      if (placed && kind.usesOwnPointer() && status.byteSize() < data.bytes) {
        pointers.seek(false, start + status.byteSize() / pointers.elementBytes(), SeekOrigin.START);
      }
      return status;
    } finally {
      Gate.leave(caller);
      Reference.reachabilityFence(data);
    }
  }

  public RequestState start(FileAccess kind, boolean writes, long offset, Span data) {
    try (Call call = Call.open(kind.asyncFunction(writes))) {
      String operation = call.operation();
      admit(operation, kind, writes, offset, data);
      RequestState request = new RequestState(operation, RequestState.Kind.SIZED);
      request.bytes = data.bytes;
      if (kind.usesSharedPointer()) {
        // The pointer must move before this returns, and only the access itself can move it.
        FileWorker.run(request, () -> run(kind, writes, offset, data));
      } else if (kind.isCollective() && !Quirk.ASYNC_FILE_COLLECTIVES_ARE_INDEPENDENT.applies()) {
        startCollective(request, offset, new Transfer(operation, kind, writes, offset, data));
      } else {
        startIndependent(request, offset, new Transfer(operation, kind, writes, offset, data));
      }
      Scope.capture(request);
      return request;
    }
  }

  private void startIndependent(RequestState request, long offset, Transfer transfer) {
    boolean moves = transfer.kind.usesOwnPointer();
    long start = moves ? pointers.position(false) : offset;
    if (moves) {
      pointers.seek(false, start + transfer.bytes / pointers.elementBytes(), SeekOrigin.START);
    }
    open.add(request);
    FileWorker.submit(
        request,
        () -> {
          Caller caller = Caller.current();
          int holds = file.beginBlocking(caller, request.operation, Caller.NONE, transfer.bytes);
          long moved = transfer.pass(FileCalls::access, FileAccess.AT, start);
          file.endBlocking(caller, holds);
          open.remove(request);
          return transfer.finish(request.operation, moved);
        });
  }

  private void startCollective(RequestState request, long offset, Transfer transfer) {
    long started = transfer.pass(FileCalls::start, transfer.kind, offset);
    if (started < 0) {
      transfer.finish(request.operation, started);
    }
    // The library's request is hidden behind the program's, whose failure can name the file.
    RequestState inner = new RequestState(request.operation, RequestState.Kind.SIZED);
    inner.bytes = request.bytes;
    inner.follower =
        done -> {
          open.remove(request);
          FileWorker.run(request, () -> deliver(done, transfer));
        };
    open.add(request);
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

  public void begin(FileAccess kind, boolean writes, long offset, Span data) {
    try (Call call = Call.open(kind.function(writes) + "_begin")) {
      String operation = call.operation();
      admit(operation, kind, writes, offset, data);
      FileAccess standIn =
          Quirk.SPLIT_FILE_COLLECTIVES_FAIL.applies() ? kind.standInForSplit(writes) : null;
      if (standIn != null) {
        splitResult = run(standIn, writes, offset, data);
        return;
      }
      Transfer transfer = new Transfer(operation, kind, writes, offset, data);
      split = transfer;
      int outcome = file.blocking(call, () -> (int) transfer.pass(FileCalls::begin, kind, offset));
      if (outcome < 0) {
        split = null;
        transfer.finish(operation, outcome);
      }
    }
  }

  public Status end() {
    try (Call call = Call.open("ParallelFile.endSplit")) {
      long handle = file.live(call);
      Transfer transfer = split;
      Status early = splitResult;
      split = null;
      splitResult = null;
      if (early != null) {
        return early;
      }
      if (transfer == null) {
        throw file.refuse(call.operation(), ErrorClass.IO, "no split collective has begun");
      }
      String operation = transfer.kind.function(transfer.writes) + "_end";
      Caller caller = Caller.current();
      int holds = file.beginBlocking(caller, operation, Caller.NONE, transfer.data.bytes);
      long moved =
          FileCalls.end(transfer.kind.ordinal(), transfer.writes, handle, transfer.address);
      file.endBlocking(caller, holds);
      return transfer.finish(operation, moved);
    }
  }

  boolean isSplit() {
    return split != null || splitResult != null;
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

  /** The file's handle, if it allows this access. */
  private long admit(String operation, FileAccess kind, boolean writes, long offset, Span data) {
    long handle = kind.usesSharedPointer() ? file.live(operation) : file.liveForSeeking(operation);
    if (writes) {
      file.requireWritable(operation);
    } else {
      file.requireReadable(operation);
      data.requireWritable(operation);
    }
    if (kind.isCollective()) {
      requireNoSplit(operation);
    }
    pointers.requireOffset(operation, offset);
    pointers.requireWholeElements(operation, data);
    return handle;
  }

  private void requireNoSplit(String operation) {
    if (isSplit()) {
      throw file.refuse(operation, ErrorClass.IO, "a split collective is open: call endSplit()");
    }
  }

  /**
   * The data itself, or bytes for it in the view's representation, which are filled for a write.
   */
  private Span represent(String operation, boolean writes, Span given) {
    if (!pointers.converts() || given.bytes == 0) {
      return given;
    }
    given.type.live(operation);
    External32.requireSupported(operation, given.type.map);
    Span bytes = Span.allocate(TypeHandle.BYTE, given.bytes);
    if (writes) {
      External32.convert(true, given, given.count, bytes);
    }
    return bytes;
  }

  /** Completes an access that went through {@link #represent}. A read gives whole items only. */
  @SuppressWarnings("ReferenceEquality") // The question is whether the data was replaced.
  private static Status interpret(boolean writes, Span given, Span moved, Status status) {
    if (moved == given) {
      return status;
    }
    long size = given.type.size();
    long items = status.byteSize() / size;
    if (!writes && items > 0) {
      External32.convert(false, given, items, moved);
    }
    return Statuses.of(Ranks.ANY_SOURCE, Ranks.ANY_TAG, items * size, size);
  }

  /** Gives up the stage, and turns the shim's result into a status or an exception. */
  private Status conclude(
      String operation, boolean writes, Span data, @Nullable Block stage, long moved) {
    long bytes = Math.min(moved, data.bytes) & -data.type.map.granularity;
    Staging.finish(data, stage, writes ? 0 : bytes);
    if (moved < 0) {
      throw file.named(Errors.fromCode((int) -moved, operation));
    }
    if (writes && bytes < data.bytes) {
      // Open MPI reports a failed write as a short one that succeeded.
      throw file.refuse(
          operation,
          ErrorClass.IO,
          "only " + moved + " of " + data.bytes + " bytes were written; the disk may be full");
    }
    return Statuses.of(Ranks.ANY_SOURCE, Ranks.ANY_TAG, bytes, data.type.size());
  }

  /** The type that goes with {@link #narrow}. */
  private static Handle typeFor(String operation, Span data, long items) {
    data.type.live(operation);
    return items > Integer.MAX_VALUE ? WireType.repeated(data.type, items, operation) : data.type;
  }

  private static int narrow(long items) {
    return items > Integer.MAX_VALUE ? 1 : (int) items;
  }
}
