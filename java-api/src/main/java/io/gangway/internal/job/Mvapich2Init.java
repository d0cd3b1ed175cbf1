package io.gangway.internal.job;

import io.gangway.ThreadLevel;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.load.NativeEnvironment;
import io.gangway.bridge.load.Vendors;
import io.gangway.internal.core.Call;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.tools.ToolInterface;

/** Starts MVAPICH2 as a C program does, but with threads. See {@link Quirk#INITS_DO_NOT_MIX}. */
final class Mvapich2Init {
  private static final long PATIENCE_MILLIS = 20_000;

  /** No rank can find out how the others have started. */
  private static final String STUCK =
      "MPI has not started yet. On MVAPICH2 it never does if the job's programs start it in"
          + " different ways. Give every rank MV2_ENABLE_AFFINITY=0. If the other programs call"
          + " MPI_Init_thread, also set GANGWAY_THREAD_LEVEL=multiple, and else leave that out.";

  private Mvapich2Init() {}

  /** Returns the error code. Hold the gate. */
  static int at(Call call, ThreadLevel level, int code) {
    // It suggests a setting for malloc to every job that asks for threads.
    NativeEnvironment.set("MV2_USE_THREAD_WARNING", "0");
    boolean unbinds = keepThreads();
    // The library reads its environment once, and would otherwise reset the level as it does.
    ToolInterface.open();
    // Its MPI_Init forgets the lock that MULTIPLE needs.
    long name = level == ThreadLevel.MULTIPLE ? 0 : call.text("MPI_THREAD_" + level.name());
    try (Overdue unused = new Overdue(PATIENCE_MILLIS, STUCK)) {
      return JobCalls.initMvapich2(name, code, unbinds);
    }
  }

  /**
   * By default the library binds each rank to a core, and then grants no threads. Its hybrid policy
   * grants them. Tells whether that is in force only for this reason, and is to be undone.
   */
  private static boolean keepThreads() {
    if (isSet("MV2_ENABLE_AFFINITY") || Vendors.asksMvapich2ToBind(Mvapich2Init::isSet)) {
      return false;
    }
    String ranks =
        System.getenv(isSet("MPI_LOCALNRANKS") ? "MPI_LOCALNRANKS" : "MV2_COMM_WORLD_LOCAL_SIZE");
    // Binding refuses more ranks than cores.
    if (ranks == null
        || !ranks.matches("\\d{1,9}")
        || Integer.parseInt(ranks) > Runtime.getRuntime().availableProcessors()) {
      NativeEnvironment.set("MV2_ENABLE_AFFINITY", "0");
      return false;
    }
    NativeEnvironment.set("MV2_CPU_BINDING_POLICY", "hybrid");
    NativeEnvironment.set("MV2_THREADS_PER_PROCESS", "1");
    return true;
  }

  private static boolean isSet(String variable) {
    return NativeEnvironment.get(variable) != null;
  }
}
