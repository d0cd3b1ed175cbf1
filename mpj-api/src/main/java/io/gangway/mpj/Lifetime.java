package io.gangway.mpj;

import io.gangway.Mpi;
import org.jspecify.annotations.Nullable;

/**
 * When MPI ends. MPJ Express can start again after {@code Finalize} and no library can, so under
 * {@link Launch} that call only waits for the other ranks, and MPI ends with the program.
 */
public final class Lifetime {
  private static volatile boolean endsWithProgram;
  private static volatile boolean finalized;

  private Lifetime() {}

  /** Starts MPI for the launcher, which must call {@link #endProgram}. */
  static Mpi startProgram() {
    Mpi mpi = Mpi.init();
    endsWithProgram = true;
    Runnable onExit =
        () -> {
          if (finalized) {
            mpi.finish();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onExit, "gangway-mpj-exit"));
    return mpi;
  }

  /** MPJ Express does not mind a program that never finalizes, or leaves that to a thread. */
  static void endProgram(Mpi mpi) throws InterruptedException {
    for (Thread other = otherThread(); other != null; other = otherThread()) {
      other.join();
    }
    finalizeOn(mpi);
    mpi.finish();
  }

  private static @Nullable Thread otherThread() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(other -> !other.isDaemon() && !other.equals(Thread.currentThread()))
        .findAny()
        .orElse(null);
  }

  /** What {@code Init} does. */
  public static Mpi init() {
    Mpi mpi = Mpi.current().orElseGet(Mpi::init);
    if (mpi.isFinished()) {
      throw new IllegalStateException(
          "MPI has finished, and can start again only under mpjrun.sh or gangway run");
    }
    finalized = false;
    return mpi;
  }

  /** What {@code Finalize} does. It waits until every rank has received all that it wants. */
  public static synchronized void finalizeOn(Mpi mpi) {
    if (!finalized && !mpi.isFinished()) {
      mpi.world().barrierAsync().await();
      finalized = true;
      if (!endsWithProgram) {
        mpi.finish();
      }
    }
  }
}
