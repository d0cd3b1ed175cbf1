package io.gangway.internal.trace;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Passes the user's named regions to whatever measures them. */
public final class Regions {
  private static final List<Listener> LISTENERS = new CopyOnWriteArrayList<>();

  private Regions() {}

  /** Called on the user's thread, outside the gate. Times are {@link System#nanoTime} readings. */
  public interface Listener {
    /** A region has begun. */
    default void begun(String name, long startNanos) {}

    /** A region has ended. */
    void ended(String name, long startNanos, long endNanos);
  }

  /** Adds a listener for the rest of the job. */
  public static void listen(Listener listener) {
    LISTENERS.add(listener);
  }

  /** Begins a region, and returns its start. */
  public static long begin(String name) {
    long start = System.nanoTime();
    for (Listener listener : LISTENERS) {
      listener.begun(name, start);
    }
    return start;
  }

  /** Ends a region. */
  public static void end(String name, long startNanos) {
    long end = System.nanoTime();
    for (Listener listener : LISTENERS) {
      listener.ended(name, startNanos, end);
    }
  }
}
