package io.gangway.internal.memory;

import java.util.Arrays;

/**
 * A set of byte offsets.
 *
 * @param bounds the start and the end of each run, ascending, with gaps between the runs
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes the array, and isSame compares it.
public record Runs(long[] bounds) {
  public static final Runs NONE = new Runs(new long[0]);

  /** The union of runs whose starts and ends are listed in any order. It sorts both arrays. */
  public static Runs of(long[] starts, long[] ends) {
    Arrays.sort(starts);
    Arrays.sort(ends);
    long[] bounds = new long[2 * starts.length];
    int length = 0;
    for (int i = 0; i < starts.length; i++) {
      if (i == 0 || starts[i] > ends[i - 1]) {
        bounds[length] = starts[i];
        length += 2;
      }
      bounds[length - 1] = ends[i];
    }
    return new Runs(length == bounds.length ? bounds : Arrays.copyOf(bounds, length));
  }

  public boolean isEmpty() {
    return bounds.length == 0;
  }

  /** The lowest offset, of a set that is not empty. */
  public long start() {
    return bounds[0];
  }

  /** The offset after the highest, of a set that is not empty. */
  public long end() {
    return bounds[bounds.length - 1];
  }

  public long size() {
    long size = 0;
    for (int i = 0; i < bounds.length; i += 2) {
      size += bounds[i + 1] - bounds[i];
    }
    return size;
  }

  public Runs shiftedBy(long distance) {
    long[] shifted = bounds.clone();
    for (int i = 0; i < shifted.length; i++) {
      shifted[i] += distance;
    }
    return new Runs(shifted);
  }

  public boolean isSame(Runs other) {
    return Arrays.equals(bounds, other.bounds);
  }

  public boolean overlaps(Runs other) {
    int mine = 0;
    int theirs = 0;
    while (mine < bounds.length && theirs < other.bounds.length) {
      if (bounds[mine + 1] <= other.bounds[theirs]) {
        mine += 2;
      } else if (other.bounds[theirs + 1] <= bounds[mine]) {
        theirs += 2;
      } else {
        return true;
      }
    }
    return false;
  }
}
