package io.gangway.bridge;

/** What other languages and tools in the process need ({@code interop.c}). */
public final class InteropCalls {
  private InteropCalls() {}

  /** {@code MPI_Comm_c2f}. */
  public static native int fortranCommunicator(long handle);

  /** {@code MPI_Group_c2f}. */
  public static native int fortranGroup(long handle);

  /** {@code MPI_Type_c2f}. */
  public static native int fortranDatatype(long handle);

  /** {@code MPI_Op_c2f}. */
  public static native int fortranOp(long handle);

  /** {@code MPI_Win_c2f}. */
  public static native int fortranWindow(long handle);

  /** {@code MPI_File_c2f}. */
  public static native int fortranFile(long handle);

  /** {@code MPI_Comm_f2c}. */
  public static native long communicatorOfFortran(int number);

  /** Whether a value can be a communicator's C handle, as far as the ABI lets one tell. */
  public static native boolean mayBeCommunicator(long handle);

  /** {@code MPI_Is_thread_main}. */
  public static native int isMainThread(long flag);

  /** {@code MPI_Pcontrol}. */
  public static native int profilingLevel(int level);
}
