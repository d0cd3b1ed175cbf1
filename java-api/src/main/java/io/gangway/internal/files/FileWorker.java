package io.gangway.internal.files;

import io.gangway.internal.report.Host;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that turns blocking accesses into non-blocking ones. The libraries' own do not survive
 * an error such as a full disk: Open MPI 4 crashes, and MPICH 4 and 5 never complete them. It is no
 * executor, since an executor's thread allocates as it waits, and so dies of a full heap.
 */
final class FileWorker {
  private static final Queue<Runnable> QUEUE = new ConcurrentLinkedQueue<>();

  /** Guarded by the gate. */
  private static @Nullable Thread thread;

  private FileWorker() {}

  /** Queues a task, which runs again for as long as the heap is too full. Hold the gate. */
  static void submit(Runnable task) {
    if (thread == null) {
      Thread made = Host.daemon("gangway-files", FileWorker::work);
      made.start();
      thread = made;
    }
    QUEUE.add(task);
    LockSupport.unpark(thread);
  }

  private static void work() {
    while (true) {
      try {
        runNext();
      } catch (OutOfMemoryError e) {
        Host.pauseForMemory();
      }
    }
  }

  private static void runNext() {
    Runnable task = QUEUE.peek();
    if (task == null) {
      Host.pause(Long.MAX_VALUE);
    } else {
      task.run();
      QUEUE.remove();
    }
  }
}
