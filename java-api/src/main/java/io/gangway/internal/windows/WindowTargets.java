package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.WindowBounds;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.TypeHandle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What is known of each rank's memory in a window, to refuse accesses outside. Hold the gate. */
final class WindowTargets {
  /** No sum of two sizes up to this overflows. */
  static final long MOST_BYTES = Long.MAX_VALUE / 4;

  private static final long UNKNOWN = -1;

  private final int ownRank;
  private final boolean dynamic;
  private final boolean allowsUnknown;
  private final long[] sizes;
  private final int[] units;

  /** By rank, the size of the region at each address of a dynamic window. */
  private final Map<Integer, NavigableMap<Long, Long>> regions = new HashMap<>();

  WindowTargets(int ownRank, int ranks, boolean dynamic, WindowBounds bounds) {
    this.ownRank = ownRank;
    this.dynamic = dynamic;
    this.allowsUnknown = bounds == WindowBounds.UNCHECKED;
    sizes = new long[ranks];
    units = new int[ranks];
    Arrays.fill(sizes, UNKNOWN);
    Arrays.fill(units, 1);
  }

  void requireRank(String operation, int rank) {
    if (rank < 0 || rank >= sizes.length) {
      throw Errors.refuse(
          operation,
          ErrorClass.RANK,
          "there is no rank " + rank + ": use 0 to " + (sizes.length - 1));
    }
  }

  void setMemory(int rank, long bytes, int unit) {
    if (!dynamic) {
      sizes[rank] = bytes;
      units[rank] = unit;
    }
  }

  /**
   * Whether some bytes, fewer than 2 GiB, plainly lie in a rank's memory. If not, see {@link
   * #check}.
   */
  boolean holds(int rank, long displacement, long bytes) {
    return rank >= 0
        && rank < sizes.length
        && (displacement | bytes) >>> 31 == 0
        && bytes > 0
        && displacement * units[rank] + bytes <= sizes[rank];
  }

  NavigableMap<Long, Long> regionsOf(int rank) {
    return regions.computeIfAbsent(rank, unused -> new TreeMap<>());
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
    if (dynamic) {
      NavigableMap<Long, Long> known = regionsOf(rank);
      Map.Entry<Long, Long> region = known.floorEntry(from);
      if (region != null && to - region.getKey() <= region.getValue()) {
        return;
      }
      if (allowsUnknown && rank != ownRank && known.isEmpty()) {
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
