package io.gangway.internal.core;

import io.gangway.bridge.InteropCalls;
import io.gangway.bridge.load.Loader;

/**
 * What a preloaded PMPI profiler sees of a wait. Such a tool counts and times calls, so Gangway
 * makes the call that blocks whenever nobody else can need the gate meanwhile. Otherwise it polls
 * out of the profiler's sight, and ends each request with one {@code MPI_Wait}.
 *
 * <p>The number of polls tells the shim which applies ({@code profiler.h}). Without a profiler the
 * compiler removes all of this. Use it only once the library is loaded.
 */
public final class Profiler {
  public static final boolean ON = detect();

  /** As a number of polls: the program's own test, which the profiler sees. */
  private static final int ASK = 0;

  /** As a number of polls: the call that blocks. */
  private static final int BLOCK = Integer.MAX_VALUE;

  private Profiler() {}

  private static boolean detect() {
    return Loader.isAnyWrapped(
        "MPI_Send",
        "MPI_Isend",
        "MPI_Recv",
        "MPI_Irecv",
        "MPI_Wait",
        "MPI_Test",
        "MPI_Testsome",
        "MPI_Iprobe",
        "MPI_Improbe");
  }

  public static void start() {
    if (ON) {
      InteropCalls.serveProfiler();
    }
  }

  /** Whether this thread, which holds the gate, should wait inside the library. */
  public static boolean blocks() {
    return ON
        && !Thread.currentThread().isInterrupted()
        && !OpenRequests.othersNeedPolls()
        && !OtherThreads.exist();
  }

  /** The polls of a call that only tests. */
  public static int testPolls() {
    return ON ? ASK : 1;
  }

  /** The polls of one round of a long wait, which may have a time limit. Hold the gate. */
  static int waitPolls(int usual, long leftNanos) {
    return ON && leftNanos > Waiter.FOREVER / 2 && blocks() ? BLOCK : usual;
  }

  /** Returns the polls of a blocking send, receive or probe. Call {@link #end} after the shim. */
  public static int begin(String operation, int peer, int tag, long bytes) {
    if (!ON || !blocks()) {
      return Crowding.polls();
    }
    Caller.current().block(operation, peer, tag, bytes);
    return BLOCK;
  }

  public static void end() {
    if (ON) {
      Caller.current().unblock();
      Activity.stir();
    }
  }

  /** The polls of a call with a pinned array, which tells the gate by itself that it blocks. */
  public static int pinnedPolls() {
    return ON && blocks() ? BLOCK : Crowding.polls();
  }
}
