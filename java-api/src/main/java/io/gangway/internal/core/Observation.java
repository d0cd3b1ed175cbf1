package io.gangway.internal.core;

import io.gangway.internal.trace.Recorder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a thread's {@link Observer}. While nobody watches, the compiler leaves nothing of it. */
public final class Observation {
  public static final boolean ON = Recorder.ON;
  private static final Observer NOBODY = new Observer() {};

  private static volatile @Nullable Supplier<Observer> factory;

  private Observation() {}

  /** Has each thread make an observer at its next call. */
  public static void start(Supplier<Observer> perThread) {
    factory = perThread;
  }

  public static Observer observer() {
    return ON ? ofThisThread() : NOBODY;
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
    return caller.observer != null ? caller.observer : NOBODY;
  }
}
