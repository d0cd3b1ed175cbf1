package io.gangway.bridge;

/** Starting and ending MPI ({@code job.c}). */
public final class JobCalls {
  private JobCalls() {}

  /** Tells the shim where the gate's words are. */
  public static native void shareGate(long words);

  /** {@code MPI_Init_thread}. */
  public static native int initThread(int required, long provided);

  /**
   * {@code MPI_Init} at the named level, or {@code MPI_Init_thread} if there is no name.
   *
   * @param unbinds whether to give the process back the cores that it had before
   */
  public static native int initMvapich2(long levelName, int level, boolean unbinds);

  /** {@code MPI_Initialized}. */
  public static native int initialized(long flag);

  /** {@code MPI_Finalized}. */
  public static native int finalized(long flag);

  /** {@code MPI_Query_thread}. */
  public static native int queryThread(long provided);

  /** {@code MPI_Finalize}. */
  public static native int finish();

  /** {@code MPI_Abort}. */
  public static native int abort(long comm, int status);

  /** {@code MPI_Get_version}. */
  public static native int version(long major, long minor);

  /** {@code MPI_Get_library_version}. */
  public static native int libraryVersion(long text);

  /** {@code MPI_Get_processor_name}. */
  public static native int processorName(long text);

  /** {@code MPI_Wtime}. */
  public static native double time();

  /** {@code MPI_Wtick}. */
  public static native double tick();

  /** {@code MPI_Error_class}. */
  public static native int errorClass(int code, long errorClass);

  /** {@code MPI_Error_string}. */
  public static native int errorString(int code, long text);
}
