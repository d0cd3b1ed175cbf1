package io.gangway.benchmarks;

import java.lang.management.ManagementFactory;

/** Tells when the compiler is done with a loop, and the heap has the pages that the loop needs. */
final class WarmUp {
  private static final long QUIET_NANOS = 150_000_000;
  private static final long LONGEST_NANOS = 10_000_000_000L;
  private static final long FEW_FAULTS = 100;
  private static final long BRIEF_COMPILING_MILLIS = 2;

  private final long start = System.nanoTime();

  // The readings at the beginning of the latest quiet stretch.
  private long quietSince = start;
  private long compiling;
  private long faults;

  /** Ask after each run of the loop. */
  boolean isOver() {
    long now = System.nanoTime();
    long compiled = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    long faulted = MessageTwins.pageFaults();
    if (compiled > compiling + BRIEF_COMPILING_MILLIS || faulted > faults + FEW_FAULTS) {
      quietSince = now;
      compiling = compiled;
      faults = faulted;
    }
    return now - quietSince > QUIET_NANOS || now - start > LONGEST_NANOS;
  }
}
