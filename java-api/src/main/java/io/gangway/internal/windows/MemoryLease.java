package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The right to touch a window's memory, which ends before MPI frees it.
 *
 * <p>An atomic count would cost several times as much as a load or store. So those only check a
 * flag, and {@link #revoke} finds the threads that have passed the check by their stacks. Long
 * copies are counted instead, as are virtual threads, whose stacks the JVM does not list.
 */
public final class MemoryLease {
  private static final @Nullable Class<?> VIRTUAL_THREAD = virtualThreadClass();

  private final AtomicInteger counted = new AtomicInteger();
  private volatile boolean revoked;

  private static @Nullable Class<?> virtualThreadClass() {
    return Class.forName(Thread.class.getModule(), "java.lang.VirtualThread");
  }

  /** Whether this thread must use {@link #enter} even for one element. */
  public static boolean mustCount() {
    return VIRTUAL_THREAD != null && Thread.currentThread().getClass() == VIRTUAL_THREAD;
  }

  /** Throws if the lease has ended. Alone, it protects only {@code load} and {@code store}. */
  public void check() {
    if (revoked) {
      throw Errors.refuse("WindowMemory", ErrorClass.WINDOW, "the window has been freed");
    }
  }

  /** Keeps the memory until {@link #leave}, if a {@link #check} in between passes. */
  public void enter() {
    counted.incrementAndGet();
  }

  public void leave() {
    counted.decrementAndGet();
  }

  /** Ends the lease, and waits for the accesses that are under way. */
  void revoke() {
    revoked = true;
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              for (StackTraceElement[] now = stack;
                  isAccessing(now);
                  now = thread.getStackTrace()) {
                Thread.yield();
              }
            });
    while (counted.get() > 0) {
      Thread.yield();
    }
  }

  private static boolean isAccessing(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> frame.getClassName().equals("io.gangway.WindowMemory"))
        .map(StackTraceElement::getMethodName)
        .anyMatch(method -> method.equals("load") || method.equals("store"));
  }
}
