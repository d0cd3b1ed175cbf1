package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Window.Flavor;
import io.gangway.bridge.SystemCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import java.io.File;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The room in {@code /dev/shm}, where libraries put the windows that they allocate for several
 * ranks of a host.
 *
 * <p>A rank knows only its own size, and may send no message to learn the others'. So while it
 * makes a window, it keeps an empty file there whose name states the size. The last rank to come
 * sees them all, and ranks in other languages are simply not counted.
 */
final class SharedMemory {
  /** A rank that has no room asks for one byte with this unit, by which the others know. */
  static final int NO_ROOM_UNIT = Integer.MAX_VALUE - 1;

  private static final File FOLDER = new File("/dev/shm");
  private static final String PREFIX = "gangway-window-";

  /** The process, a number that sets its claims apart, and the bytes. */
  private static final Pattern CLAIM = Pattern.compile(PREFIX + "(\\d+)-\\w+-(\\d+)");

  /** Open MPI wants this much room for each byte, and every library needs some for itself. */
  private static final double MARGIN = 1.05;

  /** A container's folder is at most this large. A host's runs out only as its memory does. */
  private static final long SMALL_BYTES = 4L << 30;

  private static final int LOOKS = 25;
  private static final long PAUSE_NANOS = 20_000_000;

  private SharedMemory() {}

  /** Claims this rank's part until the call is closed, and tells whether there is room for it. */
  static boolean claim(Call call, Flavor flavor, int ranks, long bytes) {
    if (!mayHold(flavor, ranks)) {
      return true;
    }
    String unique = ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
    File own = new File(FOLDER, PREFIX + unique + "-" + bytes);
    try {
      own.createNewFile();
    } catch (IOException e) {
      // The libraries cannot write there either, and use another folder.
      return true;
    }
    call.atClose(own::delete);
    // Memory that need not be shared goes there only if enough of the ranks are on this host.
    int least =
        flavor == Flavor.SHARED ? 1 : Quirk.FULL_SHARED_MEMORY_CRASHES.applies() ? 2 : ranks;
    for (int look = 0; look < LOOKS; look++) {
      DoubleSummaryStatistics claims = claims();
      if (claims.getCount() < least || claims.getSum() * MARGIN <= FOLDER.getUsableSpace()) {
        return true;
      }
      // A rank that is still taking the pages of an earlier window counts twice.
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    return false;
  }

  /**
   * Takes a new window's pages at once where room is scarce, so that later windows find them gone.
   * Elsewhere the first touch decides, which keeps each page near the core that uses it.
   */
  static void take(WindowHandle window, long address, long bytes) {
    if (mayHold(window.flavor, window.size)
        && FOLDER.getTotalSpace() <= SMALL_BYTES
        && bytes <= FOLDER.getUsableSpace()) {
      SystemCalls.populate(address, bytes);
    }
  }

  static MpiException noRoom(String operation, int rank) {
    String fault = "the window does not fit in " + FOLDER + " on the host of its rank " + rank;
    String cure = ": ask for less, or enlarge that file system, as with docker run --shm-size";
    return Errors.refuse(operation, ErrorClass.NO_MEMORY, fault + cure);
  }

  private static boolean mayHold(Flavor flavor, int ranks) {
    boolean elsewhere =
        Quirk.FULL_SHARED_MEMORY_HANGS.applies()
            && System.getenv("OMPI_MCA_osc_sm_backing_directory") != null;
    return ranks > 1 && (flavor == Flavor.SHARED || flavor == Flavor.ALLOCATED) && !elsewhere;
  }

  /** The claims on this host. It removes those of processes that were killed. */
  private static DoubleSummaryStatistics claims() {
    DoubleSummaryStatistics claims = new DoubleSummaryStatistics();
    for (String name : Objects.requireNonNullElse(FOLDER.list(), new String[0])) {
      Matcher claim = CLAIM.matcher(name);
      if (!claim.matches()) {
        continue;
      }
      if (new File("/proc", claim.group(1)).exists()) {
        claims.accept(Double.parseDouble(claim.group(2)));
      } else {
        new File(FOLDER, name).delete();
      }
    }
    return claims;
  }
}
