package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.internal.judge.Plan;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.settings.Settings;
import io.gangway.internal.trace.Recorder;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a thread's {@link Observer}. While nobody watches, the compiler leaves nothing of it. */
public final class Observation {
  /** Whether calls are verified. It guards the reports that take work to put together. */
  public static final boolean VERIFIES = Settings.saysOn("verify");

  public static final boolean ON = Recorder.ON || VERIFIES;
  private static final Observer NOBODY = new Observer() {};

  /** Set while MPI starts, before any other thread can call it. */
  private static Observer shared = NOBODY;

  private static volatile @Nullable Supplier<Observer> factory;

  private Observation() {}

  /** Has all threads report to one observer. */
  public static void share(Observer observer) {
    shared = observer;
  }

  /** Has each thread make an observer at its next call, which comes after the shared one. */
  public static void start(Supplier<Observer> perThread) {
    factory = shared.equals(NOBODY) ? perThread : () -> both(shared, perThread.get());
  }

  /** Reports to one and then the other. Only the first one's answers count. */
  private static Observer both(Observer first, Observer second) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            Object answer = method.invoke(first, arguments);
            method.invoke(second, arguments);
            return answer;
          } catch (InvocationTargetException e) {
            throw Errors.unchecked(e.getTargetException());
          }
        };
    Class<?>[] type = {Observer.class};
    return (Observer) Proxy.newProxyInstance(Observer.class.getClassLoader(), type, handler);
  }

  public static Observer observer() {
    return ON ? (VERIFIES ? ofThisThread() : shared) : NOBODY;
  }

  /** The same for a message, which comes only after MPI has started, and can use a constant. */
  public static Observer ofMessages() {
    return ON && !VERIFIES ? Settled.SHARED : observer();
  }

  private static final class Settled {
    static final Observer SHARED = shared;
  }

  private static Observer ofThisThread() {
    Observer known = Caller.current().observer;
    return known != null ? known : first(Caller.current());
  }

  private static Observer first(Caller caller) {
    Supplier<Observer> perThread = factory;
    if (perThread != null) {
      caller.observer = perThread.get();
    }
    return caller.observer != null ? caller.observer : shared;
  }

  /**
   * Reports a collective that moves none of the program's data, and gives up one hold on the gate
   * while the observer waits for the other ranks.
   */
  public static void meet(String operation, Handle group) {
    if (VERIFIES) {
      Gate.leave(Caller.current());
      try {
        join(operation, group, Plan.of(operation), List.of(), List.of());
      } finally {
        Gate.lock(operation);
      }
      // Another thread may have finished MPI meanwhile.
      Gate.leave(Gate.enter(operation));
    }
  }

  /**
   * Reports a blocking collective for verifying, which waits for the other ranks. To a trace that
   * wait is a collective of its own, or else it would pass for computing.
   */
  public static void join(
      String operation, Handle group, Plan plan, List<Payload> read, List<Payload> written) {
    Observer observer = observer();
    if (group.errorClass == ErrorClass.COMMUNICATOR) {
      observer.collective(group, Ranks.NO_RANK, 0);
    }
    observer.blocking(operation.concat(" (verifying)"));
    try {
      observer.joining(operation, group, plan, true, read, written);
    } finally {
      observer.unblocked();
    }
  }
}
