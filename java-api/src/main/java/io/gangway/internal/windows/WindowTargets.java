package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.Window.Flavor;
import io.gangway.internal.core.Call;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.TypeHandle;
import java.util.Arrays;

/** What is known of each rank's memory in a window, to refuse accesses outside. Hold the gate. */
public final class WindowTargets {
  /** No sum of two sizes up to this overflows. */
  static final long MOST_BYTES = Long.MAX_VALUE / 4;

  private static final long UNKNOWN = -1;

  final long[] sizes;
  final int[] units;
  private final WindowHandle window;
  private final boolean allowsUnknown;

  WindowTargets(WindowHandle window, boolean allowsUnknown) {
    this.window = window;
    this.allowsUnknown = allowsUnknown;
    sizes = new long[window.size];
    units = new int[window.size];
    Arrays.fill(sizes, UNKNOWN);
    Arrays.fill(units, 1);
  }

  static void requireShape(Call call, long bytes, int unit) {
    if (bytes < 0 || bytes > MOST_BYTES) {
      throw call.refuse(ErrorClass.SIZE, "a window cannot have " + bytes + " bytes");
    }
    if (unit < 1) {
      throw call.refuse(
          ErrorClass.DISPLACEMENT, "the displacement unit is " + unit + ", not from 1");
    }
  }

  public void declare(int rank, long bytes, int unit) {
    try (Call call = Call.open("Window.declareMemory")) {
      window.requireRank(call.operation(), rank);
      if (window.flavor == Flavor.DYNAMIC || window.flavor == Flavor.SHARED) {
        throw call.refuse(ErrorClass.RMA_FLAVOR, "a " + window.flavor + " window takes no sizes");
      }
      requireShape(call, bytes, unit);
      if (rank != window.rank) {
        set(rank, bytes, unit);
      }
    }
  }

  void set(int rank, long bytes, int unit) {
    sizes[rank] = bytes;
    units[rank] = unit;
  }

  /** Whether some bytes, under 2 GiB, plainly lie in a rank's memory. If not, {@link #check}. */
  boolean holds(int rank, long displacement, long bytes) {
    return rank >= 0
        && rank < sizes.length
        && (displacement | bytes) >>> 31 == 0
        && bytes > 0
        && displacement * units[rank] + bytes <= sizes[rank];
  }

  /** Throws unless the items, of which there are some, lie in a valid rank's memory. */
  void check(String operation, int rank, long displacement, TypeHandle type, long count) {
    long unit = units[rank];
    long start = displacement * unit;
    if (displacement < 0 || Math.multiplyHigh(displacement, unit) != 0 || start >>> 61 != 0) {
      throw Errors.refuse(
          operation, ErrorClass.DISPLACEMENT, "there is no displacement " + displacement);
    }
    long from = start + type.map.lowest(count);
    long to = start + type.map.highest(count);
    if (from < 0 || to > sizes[rank]) {
      checkFurther(operation, rank, from, to);
    }
  }

  private void checkFurther(String operation, int rank, long from, long to) {
    String reason;
    if (window.flavor == Flavor.DYNAMIC) {
      if (window.regions.hold(rank, from, to, allowsUnknown)) {
        return;
      }
      reason =
          "lie in no region that rank "
              + rank
              + " is known to have attached: see exchangeRegions() and declareRegion()";
    } else if (sizes[rank] != UNKNOWN) {
      reason = "reach outside the " + sizes[rank] + " bytes that rank " + rank + " exposes";
    } else if (allowsUnknown) {
      return;
    } else {
      reason =
          "cannot be checked, since the size of rank "
              + rank
              + "'s memory is not known: call declareMemory(), or use WindowBounds.EXCHANGED";
    }
    throw Errors.refuse(
        operation, ErrorClass.RMA_RANGE, "bytes " + from + " to " + (to - 1) + " " + reason);
  }
}
