package mpi;

import io.gangway.ErrorClass;
import io.gangway.Mpi;
import io.gangway.MpiBuilder;
import io.gangway.MpiException;
import io.gangway.ThreadLevel;
import io.gangway.internal.report.Dialect;

/** The running job, whether {@link MPI#Init} or {@link Mpi#init} started it. */
final class Job {
  private static volatile int promisedLevel = MPI.THREAD_MULTIPLE;

  private Job() {}

  /** Starts MPI and returns the thread level that the program may rely on. */
  static synchronized int start(int required) throws MPIException {
    Dialect.OPEN_MPI.requireOfCaller();
    if (Mpi.current().isPresent()) {
      throw new MPIException("MPI is already initialized.");
    }
    try {
      if (required < MPI.THREAD_SINGLE || required > MPI.THREAD_MULTIPLE) {
        throw new MpiException(
            "MPI_Init_thread", ErrorClass.ARGUMENT, "there is no thread level " + required);
      }
      // Lower levels keep the builder's default, under which the progress engine can run.
      MpiBuilder builder = Mpi.builder();
      (required == MPI.THREAD_MULTIPLE ? builder.threadLevel(ThreadLevel.MULTIPLE) : builder)
          .init();
    } catch (MpiException e) {
      throw new MPIException(e, e.errorClass());
    }
    promisedLevel = required;
    return threadLevel();
  }

  static int threadLevel() {
    int granted =
        switch (get().threadLevel()) {
          case SINGLE -> MPI.THREAD_SINGLE;
          case FUNNELED -> MPI.THREAD_FUNNELED;
          case SERIALIZED -> MPI.THREAD_SERIALIZED;
          case MULTIPLE -> MPI.THREAD_MULTIPLE;
        };
    return Math.min(granted, promisedLevel);
  }

  static Mpi get() {
    return Mpi.current()
        .orElseThrow(() -> new MpiException("MPI", ErrorClass.OTHER, "MPI has not started"));
  }

  static void requireRunning() throws MPIException {
    Mpi mpi = Mpi.current().orElse(null);
    if (mpi == null || mpi.isFinished()) {
      throw new MPIException(mpi == null ? "MPI is not initialized." : "MPI is finalized.");
    }
  }
}
