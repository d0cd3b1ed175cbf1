package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.internal.core.Call;
import io.gangway.internal.report.Errors;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The right to touch a window's memory. Only its {@link Owner} can end it. An accessor merely
 * borrows it, and has nothing to end but each access: an {@link ElementAccess} or a {@link Copy}.
 *
 * <p>An access to an element only reads a plain flag, which the compiler may move out of a loop. So
 * {@link #revoke} discards such code, and then finds the threads that have passed the check by
 * their stacks. Long copies are counted instead, as are virtual threads, whose stacks are not
 * listed.
 */
public final class MemoryLease {
  /** The window's side, which must {@link #end} the lease before MPI frees the memory. */
  static final class Owner {
    private @Nullable MemoryLease lent;

    MemoryLease lend() {
      lent = lent != null ? lent : new MemoryLease();
      return lent;
    }

    /** Revokes the segments over the memory, or throws and changes nothing if one is in use. */
    void closeView(Call call) {
      if (lent == null || lent.view == null) {
        return;
      }
      try {
        lent.view.close();
      } catch (Exception e) {
        String reason =
            "a segment of the window's memory is still in use: first await or close the requests,"
                + " and free the windows, that were given it";
        throw Errors.refuse(call.operation(), ErrorClass.WINDOW, reason, e);
      }
      lent.view = null;
    }

    /** Returns once no thread can touch the memory through an accessor. */
    void end() {
      if (lent != null) {
        lent.revoke();
      }
    }
  }

  /** One access to an element, by a method of WindowMemory named {@code ...At}. */
  public final class ElementAccess implements AutoCloseable {
    @Override
    public void close() {
      fenceIfNeeded();
      if (isVirtualThread()) {
        copy.close();
      }
    }
  }

  /** An access of any length. */
  public final class Copy implements AutoCloseable {
    @Override
    public void close() {
      counted.decrementAndGet();
    }
  }

  private static final @Nullable Class<?> VIRTUAL_THREAD =
      Class.forName(Thread.class.getModule(), "java.lang.VirtualThread");

  /**
   * Whether accesses need fences. HotSpot's own compilers never move a load of native memory out of
   * its loop, so a spin sees other ranks' stores. Other compilers may.
   */
  private static final boolean FENCED =
      !System.getProperty("java.vm.name", "").endsWith("Server VM")
          || ModuleLayer.boot().findModule("jdk.internal.vm.ci").isPresent();

  /** Compiled code takes the target for a constant. A change discards it, even while in use. */
  private static final MutableCallSite COMPILED_CHECKS =
      new MutableCallSite(MethodHandles.constant(Object.class, new Object()));

  /** The accesses under way, with the sign bit set once the lease has ended. */
  private final AtomicInteger counted = new AtomicInteger();

  private final ElementAccess element = new ElementAccess();
  private final Copy copy = new Copy();
  private boolean revoked;

  /** The arena of the segments over the memory, if there are any. Guarded by the gate. */
  private @Nullable AutoCloseable view;

  private MemoryLease() {}

  /** The one arena that is closed before the lease ends. It is made when it is first asked for. */
  public AutoCloseable arena(Supplier<? extends AutoCloseable> maker) {
    try (Call unused = Call.openAnytime("Segments.of")) {
      check();
      view = view != null ? view : maker.get();
      return view;
    }
  }

  /** Throws if the lease has ended. */
  public void check() {
    if (COMPILED_CHECKS.getTarget() == null || revoked) {
      throw Errors.refuse("WindowMemory", ErrorClass.WINDOW, "the window has been freed");
    }
  }

  /** Keeps the memory until the caller closes the result, or throws. */
  public ElementAccess forElement() {
    fenceIfNeeded();
    if (isVirtualThread()) {
      forCopy();
    } else {
      check();
    }
    return element;
  }

  /** Keeps the memory until the caller closes the result, or throws. */
  public Copy forCopy() {
    // On Arm, a plain read of the flag could overtake the increment.
    if (counted.incrementAndGet() < 0) {
      copy.close();
      check();
    }
    return copy;
  }

  private void revoke() {
    revoked = true;
    counted.updateAndGet(accesses -> accesses | Integer.MIN_VALUE);
    VarHandle.fullFence();
    // A thread in a native method, as this one and any waiting one is, will read the flag afresh.
    if (Thread.getAllStackTraces().values().stream()
        .anyMatch(stack -> stack.length > 0 && !stack[0].isNativeMethod())) {
      COMPILED_CHECKS.setTarget(MethodHandles.constant(Object.class, new Object()));
    }
    Thread.getAllStackTraces().forEach(MemoryLease::awaitEndOfAccess);
    while (counted.get() != Integer.MIN_VALUE) {
      Thread.yield();
    }
  }

  private static void awaitEndOfAccess(Thread thread, StackTraceElement[] stack) {
    for (StackTraceElement[] now = stack; isAccessing(now); now = thread.getStackTrace()) {
      Thread.yield();
    }
  }

  private static boolean isAccessing(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> frame.getClassName().equals("io.gangway.WindowMemory"))
        .anyMatch(frame -> frame.getMethodName().endsWith("At"));
  }

  private static boolean isVirtualThread() {
    return VIRTUAL_THREAD != null && Thread.currentThread().getClass() == VIRTUAL_THREAD;
  }

  private static void fenceIfNeeded() {
    if (FENCED) {
      VarHandle.acquireFence();
    }
  }
}
