package io.gangway.bridge;

/** Sessions and their process sets ({@code sessions.c}). */
public final class SessionCalls {
  private SessionCalls() {}

  /** {@code MPI_Session_init}. */
  public static native int open(long info, long result);

  /** {@code MPI_Session_set_errhandler}. */
  public static native int returnErrors(long session);

  /** {@code MPI_Session_finalize}. */
  public static native int finish(long handle);

  /** {@code MPI_Session_get_info}. */
  public static native int hints(long session, long result);

  /** {@code MPI_Session_get_num_psets}. */
  public static native int setCount(long session, long count);

  /** {@code MPI_Session_get_nth_pset}. */
  public static native int setName(long session, int index, long length, long name);

  /** {@code MPI_Session_get_pset_info}. */
  public static native int setHints(long session, long name, long result);

  /** {@code MPI_Group_from_session_pset}. */
  public static native int group(long session, long name, long result);

  /** {@code MPI_Comm_create_from_group}. */
  public static native int communicator(long group, long tag, long info, long result);

  /** {@code MPI_Intercomm_create_from_groups}. */
  public static native int interCommunicator(
      long local, int localLeader, long remote, int remoteLeader, long tag, long info, long result);
}
