package io.gangway.internal.files;

import io.gangway.ErrorClass;
import io.gangway.Status;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Handle;
import io.gangway.internal.memory.ArenaHold;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.External32;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.WireType;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * One read or write, converted and staged for the library until {@link #finish}. Hold the gate.
 *
 * <p>At the end of a file, collective reads and reads with holes report all that was asked for and
 * fill it with rubbish. So Gangway works out how much the file has, and delivers only that.
 */
final class Transfer {
  /** One of the shim's ways to make an access. */
  interface Shim {
    long call(int kind, boolean writes, long file, long offset, long data, int count, long type);
  }

  final FileAccess kind;
  final long bytes;

  /** The element at which this starts, unless it is at the shared pointer or a blocking write. */
  final long start;

  private final FileHandle file;
  private final boolean writes;
  private final Span given;

  /** What the library moves: the program's data, or its bytes in the file's representation. */
  private final Span data;

  private final boolean converts;
  private final boolean passesEnd;
  private final boolean checksStep;
  private final int count;
  private final Handle type;
  private final @Nullable Block stage;

  /** A read that is converted reaches the program's memory only at its end. */
  private final @Nullable ArenaHold hold;

  /**
   * A read that outlives its call is shortened to the whole items that the file has now. A blocking
   * one is not, since the file may grow until every rank is in the call.
   */
  Transfer(
      FileHandle file,
      String operation,
      FileAccess kind,
      boolean writes,
      long offset,
      Span given,
      boolean blocking) {
    FilePointers view = file.pointers;
    this.file = file;
    this.kind = kind;
    this.writes = writes;
    this.given = given;
    given.type.live(operation);
    given.memory.requireOpen();
    converts = view.converts && given.bytes > 0;
    data = converts ? toExternal(operation) : given;
    checksStep = file.steps.needsCheck(kind, data.bytes);
    boolean asks = checksStep || (kind.usesOwnPointer() && !(writes && blocking));
    start = asks ? view.position(checksStep) : offset;
    boolean trusted = blocking && !kind.isCollective() && view.gapless && data.type.map.gapless;
    boolean measured = !writes && !kind.usesSharedPointer() && !trusted && data.bytes > 0;
    long present = measured ? view.bytesInFile(start, data.bytes) : data.bytes;
    passesEnd = blocking && present < data.bytes;
    boolean whole = blocking || present == data.bytes;
    long items = whole ? data.count : (present - present % given.type.size()) / data.type.size();
    bytes = items * data.type.size();
    count = items > Integer.MAX_VALUE ? 1 : (int) items;
    type = items > Integer.MAX_VALUE ? WireType.repeated(data.type, items, operation) : data.type;
    stage = passesEnd ? Staging.stage(data, false) : Staging.stageIfNeeded(data, writes);
    hold = converts && !writes ? given.hold() : null;
    type.retain();
  }

  private Span toExternal(String operation) {
    External32.requireSupported(operation, given.type.map);
    Span external = Span.allocate(TypeHandle.BYTE, given.bytes);
    if (writes) {
      External32.convert(true, given, given.count, external);
    }
    return external;
  }

  /** Hands this to the shim as an access of the given kind, and returns the shim's result. */
  long pass(Shim function, FileAccess as, long offset) {
    long address = Staging.address(data, stage);
    try {
      return function.call(as.ordinal(), writes, file.handle, offset, address, count, type.handle);
    } finally {
      Reference.reachabilityFence(data);
    }
  }

  /** Like {@link #pass} and then {@link #finish}, for a function that waits until it is done. */
  Status complete(String operation, Shim function, FileAccess as, long offset) {
    Caller caller = Caller.current();
    int holds = file.beginBlocking(caller, operation, Caller.NONE, bytes);
    long outcome = pass(function, as, offset);
    file.endBlocking(caller, holds);
    return finish(operation, outcome);
  }

  /** Gives up the stage, and turns the bytes moved, or the negated error code, into a status. */
  Status finish(String operation, long outcome) {
    try {
      return deliver(operation, outcome);
    } finally {
      ArenaHold.release(hold);
    }
  }

  private Status deliver(String operation, long outcome) {
    type.release();
    long most = passesEnd && outcome > 0 ? file.pointers.bytesInFile(start, bytes) : bytes;
    long moved = Math.min(outcome, most) & -data.type.map.granularity;
    Staging.finish(data, stage, writes ? 0 : moved);
    if (checksStep && outcome >= 0) {
      file.steps.check(start, bytes);
    }
    if (outcome < 0) {
      throw file.named(Errors.fromCode((int) -outcome, operation));
    }
    if (writes && moved < bytes) {
      // Open MPI reports a failed write as a short one that succeeded.
      throw file.refuse(
          operation,
          ErrorClass.IO,
          "only " + outcome + " of " + bytes + " bytes were written; the disk may be full");
    }
    long size = given.type.size();
    if (converts && !writes && moved >= size) {
      External32.convert(false, given, moved / size, data);
    }
    // A read that is converted gives whole items only.
    long delivered = converts ? moved - moved % size : moved;
    return Statuses.of(Ranks.ANY_SOURCE, Ranks.ANY_TAG, delivered, size);
  }
}
