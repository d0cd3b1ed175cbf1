package io.gangway.compat.load;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;

/**
 * The CPU time that this rank's Java threads use, Gangway's own included. Other processes, the
 * collector and the compiler do not count.
 */
final class CpuClock {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final Map<Long, Long> atStart = new HashMap<>();

  CpuClock() {
    for (long id : THREADS.getAllThreadIds()) {
      atStart.put(id, THREADS.getThreadCpuTime(id));
    }
  }

  /** The time since this clock was made. A thread that has ended is left out. */
  long nanos() {
    long sum = 0;
    for (long id : THREADS.getAllThreadIds()) {
      sum += Math.max(0, THREADS.getThreadCpuTime(id) - atStart.getOrDefault(id, 0L));
    }
    return sum;
  }
}
