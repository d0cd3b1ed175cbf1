package io.gangway.internal.core;

import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for threads that can run the program's code. If a thread finds none, none can appear while
 * it is inside a call. A virtual thread shows through the threads that carry or wake it. Hold the
 * gate.
 */
public final class OtherThreads {
  /** The JDK's service threads, and those of Gangway's on which no other rank can depend. */
  private static final Set<String> SERVICES =
      Set.of(
          "Reference Handler",
          "Finalizer",
          "Signal Dispatcher",
          "Notification Thread",
          "Attach Listener",
          "DestroyJavaVM",
          "gangway-progress",
          "gangway-watchdog",
          "gangway-sampler",
          "gangway-stacks",
          "gangway-trace-start",
          "gangway-verify",
          "gangway-starter",
          "gangway-callback");

  /** Newer JDKs list all threads for each group. Older ones allocate only if they recurse. */
  private static final boolean AT_ONCE = Runtime.version().feature() >= 19;

  // Whatever does not fit these counts as another thread.
  private static final Thread[] THREADS = new Thread[64];
  private static final ThreadGroup[][] GROUPS_BY_DEPTH = new ThreadGroup[8][16];

  /** The thread that the latest search found, which spares further searches while it lives. */
  private static @Nullable Thread found;

  private OtherThreads() {}

  /** Starts the classes that {@link #exist} uses. */
  static void prepare() {
    Objects.requireNonNull(Callbacks.POOL);
  }

  static boolean exist() {
    Thread self = Thread.currentThread();
    // A callback may start a thread, so it must have ended before the search.
    if (!Callbacks.POOL.isIdle() || (found != null && !found.equals(self) && found.isAlive())) {
      return true;
    }
    found = null;
    ThreadGroup root = self.getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    try {
      return existIn(root, 0);
    } catch (OutOfMemoryError e) {
      return true;
    }
  }

  private static boolean existIn(ThreadGroup group, int depth) {
    int threads = group.enumerate(THREADS, AT_ONCE);
    for (int i = 0; i < threads; i++) {
      if (!THREADS[i].equals(Thread.currentThread()) && !isService(THREADS[i])) {
        found = THREADS[i];
      }
    }
    Arrays.fill(THREADS, 0, threads, null);
    ThreadGroup[] inner = GROUPS_BY_DEPTH[depth];
    int groups = AT_ONCE ? 0 : group.enumerate(inner, false);
    boolean exist = found != null || threads == THREADS.length || groups == inner.length;
    for (int i = 0; i < groups && !exist; i++) {
      exist = depth + 1 == GROUPS_BY_DEPTH.length || existIn(inner[i], depth + 1);
    }
    return exist;
  }

  public static boolean isService(Thread thread) {
    return SERVICES.contains(thread.getName())
        || (thread.getClass().getName().equals("jdk.internal.misc.InnocuousThread")
            && thread.getName().contains("Cleaner"));
  }
}
