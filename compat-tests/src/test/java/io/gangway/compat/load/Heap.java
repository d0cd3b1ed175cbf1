package io.gangway.compat.load;

import java.util.Arrays;

/** Fills the heap until not even the smallest object fits, and empties it again. */
final class Heap {
  private static final int CRUMBS = 1024;

  private static Object[] ballast;

  private Heap() {}

  static void fill() {
    for (int length = 1 << 16; length >= 1; length /= 16) {
      try {
        while (true) {
          Object[] link = new Object[length];
          link[0] = ballast;
          ballast = link;
        }
      } catch (OutOfMemoryError expected) {
      }
    }
  }

  static void empty() {
    ballast = null;
  }

  /**
   * Repeats a call until it succeeds, with this much room at first and 16 bytes more each time, so
   * that its allocations fail in turn. That takes a collector which compacts exactly. Returns how
   * often the call failed.
   */
  static int squeeze(int bytes, Runnable call) {
    Object[] crumbs = new Object[CRUMBS];
    Arrays.setAll(crumbs, i -> i == 0 ? new byte[bytes] : new Object());
    fill();
    // The first fill has run cleaners, which leave garbage.
    fill();
    try {
      for (int failures = 0; failures < CRUMBS; failures++) {
        try {
          crumbs[failures] = null;
          call.run();
          return failures;
        } catch (OutOfMemoryError expected) {
        }
      }
    } finally {
      empty();
    }
    throw new AssertionError("the call never had enough room");
  }
}
