package io.gangway.benchmarks;

import java.lang.management.ManagementFactory;

/**
 * Tells when the compiler is done with a loop, and the heap has the pages that the loop needs. It
 * watches the other threads' CPU time, because the JVM reports a compilation only once it is over.
 */
final class WarmUp {
  private static final long QUIET_NANOS = 150_000_000;
  private static final long LONGEST_NANOS = 5_000_000_000L;
  private static final long FEW_FAULTS = 100;

  /** More than the progress engine takes in a quiet stretch. */
  private static final long LITTLE_CPU_NANOS = QUIET_NANOS / 12;

  private final long start = System.nanoTime();

  // The readings at the beginning of the latest quiet stretch.
  private long quietSince = start;
  private long othersCpu;
  private long faults;

  /** Ask after each run of the loop, on its thread. */
  boolean isOver() {
    long now = System.nanoTime();
    long used =
        MessageTwins.processCpuNanos()
            - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    long faulted = MessageTwins.pageFaults();
    if (used > othersCpu + LITTLE_CPU_NANOS || faulted > faults + FEW_FAULTS) {
      quietSince = now;
      othersCpu = used;
      faults = faulted;
    }
    return now - quietSince > QUIET_NANOS || now - start > LONGEST_NANOS;
  }
}
