package io.gangway.junit;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps jobs alive between tests, and finishes them when JUnit has run its last test. */
final class JobPool implements AutoCloseable {
  private static final long MEMORY_PER_RANK = 256L << 20;
  private static final int MOST_RANKS = 96;

  private final int capacity =
      Settings.keptRanks().stream().findFirst().orElseGet(JobPool::fitting);

  /** The jobs that no test is using, the longest idle first. */
  private final List<TestJob> idle = new ArrayList<>();

  /** A job that cannot start would otherwise cost each of its tests another attempt. */
  private final Map<JobSpec, AssertionError> unstartable = new ConcurrentHashMap<>();

  private final List<String> finishFailures = new CopyOnWriteArrayList<>();

  private final Set<String> said = ConcurrentHashMap.newKeySet();

  static JobPool of(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(JobPool.class))
        .getOrComputeIfAbsent(JobPool.class, type -> new JobPool(), JobPool.class);
  }

  /** Prints a notice, unless this run has had it already. */
  void sayOnce(String notice) {
    if (said.add(notice)) {
      System.out.println("gangway: " + notice);
    }
  }

  void run(JobSpec spec, TestMethod test, Duration timeout) throws InterruptedException {
    TestJob job = acquire(spec);
    try {
      job.run(test, timeout);
      if (spec.isForOneTest()) {
        job.beginFinish();
        job.awaitFinish();
      }
    } finally {
      if (!job.isHealthy() || spec.isForOneTest()) {
        job.kill();
      } else if (job.isWornOut()) {
        finish(List.of(job));
      } else {
        release(job);
      }
    }
  }

  @Override
  public void close() {
    finish(evict(Integer.MAX_VALUE));
    if (!finishFailures.isEmpty()) {
      throw new AssertionError(String.join("\n", finishFailures));
    }
  }

  private TestJob acquire(JobSpec spec) throws InterruptedException {
    TestJob kept = take(spec);
    if (kept != null) {
      return kept;
    }
    AssertionError earlier = unstartable.get(spec);
    if (earlier != null) {
      throw new AssertionError(spec.name() + ": the job failed to start earlier", earlier);
    }
    finish(evict(spec.ranks()));
    try {
      return TestJob.start(spec);
    } catch (AssertionError e) {
      unstartable.put(spec, e);
      throw e;
    }
  }

  private synchronized @Nullable TestJob take(JobSpec spec) {
    TestJob job = idle.stream().filter(kept -> kept.spec().equals(spec)).findFirst().orElse(null);
    idle.remove(job);
    return job;
  }

  private synchronized void release(TestJob job) {
    idle.add(job);
  }

  /**
   * Makes room for some ranks. Jobs with special settings go first, oldest first. Tests visit the
   * plain jobs in a cycle, so of those the one just used is the one needed last.
   */
  private synchronized List<TestJob> evict(int ranks) {
    List<TestJob> evicted = new ArrayList<>();
    while (!idle.isEmpty()
        && idle.stream().mapToInt(job -> job.spec().ranks()).sum() > capacity - ranks) {
      TestJob latest = idle.get(idle.size() - 1);
      TestJob job = idle.stream().filter(j -> !j.spec().isPlain()).findFirst().orElse(latest);
      idle.remove(job);
      evicted.add(job);
    }
    return evicted;
  }

  /** A failure here is no fault of the test that happens to be next, so it waits for the end. */
  private void finish(List<TestJob> jobs) {
    jobs.forEach(TestJob::beginFinish);
    for (TestJob job : jobs) {
      try {
        job.awaitFinish();
      } catch (AssertionError e) {
        finishFailures.add(String.valueOf(e.getMessage()));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        finishFailures.add(job.spec().name() + ": interrupted while the job was finishing");
      } finally {
        job.kill();
      }
    }
  }

  private static int fitting() {
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return (int) Math.min(MOST_RANKS, memory / MEMORY_PER_RANK);
  }
}
