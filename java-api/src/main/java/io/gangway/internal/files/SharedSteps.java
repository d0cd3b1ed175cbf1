package io.gangway.internal.files;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.bridge.FileCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Statuses;
import io.gangway.internal.types.Span;
import java.math.BigInteger;
import java.util.function.Function;

/**
 * Keeps a file's shared pointer right where the library moves it by an {@code int} of bytes.
 *
 * <p>One rank's access is made in pieces. The step of an ordered access is the sum of all ranks'
 * parts, which no rank could learn without a message that ranks in other languages would not match.
 * Its data lands in the right place, but the ranks with long parts then refuse to use the pointer,
 * unless they can see that it is right. Guarded by the gate.
 */
final class SharedSteps {
  private static final long LIMIT = 1L << 31;
  private static final String ROMIO =
      "or choose Open MPI's other file layer with OMPI_MCA_io=^ompio";

  private final FileHandle file;
  private final int ranks;
  private boolean lost;

  SharedSteps(FileHandle file, int ranks) {
    this.file = file;
    this.ranks = ranks;
  }

  /** Whether the access is too long for one step, and this rank's alone. */
  boolean needsPieces(FileAccess kind, long bytes) {
    return bytes >= LIMIT
        && (kind == FileAccess.SHARED || (kind == FileAccess.ORDERED && ranks == 1))
        && wraps();
  }

  /**
   * Whether this part and the other ranks' may be too long for one step. If they are, some rank's
   * is.
   */
  boolean needsCheck(FileAccess kind, long bytes) {
    return kind == FileAccess.ORDERED && bytes > (LIMIT - 1) / ranks && wraps();
  }

  /** Open MPI may have chosen ROMIO for this file, or a component that keeps no pointer. */
  private boolean wraps() {
    if (!Quirk.SHARED_POINTER_STEPS_WRAP.applies()) {
      return false;
    }
    try (Call call = Call.open("MPI_File_get_info")) {
      return !Hints.fetch(call, out -> FileCalls.hints(file.handle, out))
              .containsKey("romio_cb_read")
          && FileCalls.position(file.handle, true, call.out().address()) == 0;
    }
  }

  Status inPieces(String operation, Span data, Function<Span, Status> access) {
    long item = data.type.size();
    long element = file.pointers.elementBytes;
    // The fewest items that are whole elements of the view.
    long unit = element / BigInteger.valueOf(item).gcd(BigInteger.valueOf(element)).longValue();
    long most = (LIMIT - 1) / item / unit * unit;
    if (most == 0 || data.stride != 0) {
      throw refuse(operation, "this data cannot be cut: access less at once, " + ROMIO);
    }
    long next = file.pointers.position(true);
    long moved = 0;
    for (long done = 0; done < data.count; done += most) {
      Span piece = data.slice(done, Math.min(most, data.count - done));
      moved += access.apply(piece).byteSize();
      next += piece.bytes / element;
    }
    if (file.pointers.position(true) != next) {
      throw refuse(
          operation,
          "another rank's access may have come between the pieces of this one: take turns, use offsets, "
              + ROMIO);
    }
    return Statuses.of(Ranks.ANY_SOURCE, Ranks.ANY_TAG, moved, item);
  }

  /** Judges the pointer after an ordered access, given where it was and this rank's part. */
  void check(long before, long bytes) {
    long element = file.pointers.elementBytes;
    long after =
        file.ask(
            "MPI_File_get_position_shared", (handle, out) -> FileCalls.position(handle, true, out));
    long step = (after - before) * element;
    // A wrong step is short by a multiple of 4 GiB, so the file would go on far beyond it.
    lost =
        step < bytes
            || step == (int) (bytes * ranks)
            || file.pointers.bytesInFile(after, LIMIT + element) >= LIMIT;
  }

  /** The pointer has been put somewhere, wherever it was. */
  void reset() {
    lost = false;
  }

  void requireKnown(String operation) {
    if (lost) {
      throw lostPointer(operation);
    }
  }

  MpiException lostPointer(String operation) {
    return refuse(
        operation,
        "the parts of an ordered access may have added up to more: set the pointer with seekShared, "
            + ROMIO);
  }

  private MpiException refuse(String operation, String reason) {
    return file.refuse(
        operation,
        ErrorClass.IO,
        "this library moves the shared pointer by less than 2 GiB in one call, and " + reason);
  }
}
