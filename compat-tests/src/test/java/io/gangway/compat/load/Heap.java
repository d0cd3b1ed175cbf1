package io.gangway.compat.load;

/** Fills the heap until not even the smallest object fits, and empties it again. */
final class Heap {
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
}
