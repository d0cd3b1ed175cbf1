package io.gangway.internal.core;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the finished requests of a list, for one thread. A long list is searched outwards from the
 * last find, so that draining it does not cost the square of its length. Hold the gate.
 */
final class Finder {
  static final int[] NOTHING = {};

  /** A list up to this long is always searched whole, from its start. */
  static final int SHORT = 512;

  /** How far past a find the search of a long list goes on. */
  private static final int REACH = 128;

  private int[] found = new int[1];
  private int count;
  private int latest;
  private @Nullable RequestState failed;

  /**
   * Collects up to {@code most} successes, and returns their indices in order. If there are only
   * failures, it throws one.
   *
   * @param everywhere whether to search all of a long list if nothing is near the last find
   */
  int[] take(List<RequestState> requests, int most, boolean everywhere) {
    int size = requests.size();
    int start = size <= SHORT || latest >= size ? 0 : latest;
    int reach = size <= SHORT || everywhere ? Math.max(start + 1, size - start) : REACH;
    count = 0;
    failed = null;
    for (int step = 0; step < reach && count < most; step++) {
      boolean above = start + step < size && look(requests, start + step);
      boolean below = step > 0 && step <= start && count < most && look(requests, start - step);
      if ((above || below) && size > SHORT) {
        reach = step + REACH;
      }
    }
    if (count == 0 && failed != null) {
      failed.collect();
    }
    int[] indices = count == 0 ? NOTHING : Arrays.copyOf(found, count);
    Arrays.sort(indices);
    // Only now, since running out of memory above must not hide a finished request.
    int fresh = 0;
    for (int index : indices) {
      RequestState request = requests.get(index);
      indices[fresh] = index;
      fresh += request.collected ? 0 : 1;
      request.markCollected();
    }
    // A request that is in the list twice is reported once.
    return fresh == count ? indices : Arrays.copyOf(indices, fresh);
  }

  private boolean look(List<RequestState> requests, int index) {
    RequestState request = requests.get(index);
    if (!request.isDone() || request.collected) {
      return false;
    }
    latest = index;
    if (request.failure() != null) {
      failed = failed == null ? request : failed;
    } else {
      found = count < found.length ? found : Arrays.copyOf(found, 2 * count);
      found[count++] = index;
    }
    return true;
  }
}
