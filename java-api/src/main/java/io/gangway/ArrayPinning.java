package io.gangway;

/** When a blocking call hands MPI a large array itself, instead of a copy. */
public enum ArrayPinning {
  /**
   * While the program has no other thread, and always where the collector can pin one object and
   * keep working: G1, from JDK 22 on. The default.
   */
  AUTO,
  /**
   * Under any collector. Only for programs with one thread: most collectors cannot run while an
   * array is pinned, so other threads may stall or run out of memory.
   */
  ALWAYS,
  /** Never. */
  NEVER
}
