package io.gangway.bridge;

/** What other languages and tools in the process need ({@code interop.c}). */
public final class InteropCalls {
  private InteropCalls() {}

  /** {@code MPI_Comm_c2f} or its relative for this kind of object. */
  public static native int toFortran(int kind, long handle);

  /** {@code MPI_Comm_f2c} or its relative for this kind of object. */
  public static native long fromFortran(int kind, int number);

  /** Whether a value can be a C handle of this kind, as far as the ABI lets one tell. */
  public static native boolean mayBe(int kind, long handle);

  /** {@code MPI_Op_commutative}. */
  public static native int isCommutative(long op, long flag);

  /** {@code MPI_Is_thread_main}. */
  public static native int isMainThread(long flag);

  /** {@code MPI_Pcontrol}. */
  public static native int profilingLevel(int level);

  /** Has the shim keep its polls from a preloaded profiler ({@code profiler.c}). */
  public static native void serveProfiler();
}
