package io.gangway.bridge;

/** Making, describing and freeing communicators ({@code communicators.c}). */
public final class CommunicatorCalls {
  private CommunicatorCalls() {}

  /** {@code MPI_Comm_rank}. */
  public static native int rank(long comm, long rank);

  /** {@code MPI_Comm_size}. */
  public static native int size(long comm, long size);

  /** {@code MPI_Comm_test_inter}. */
  public static native int testInter(long comm, long flag);

  /** {@code MPI_Comm_remote_size}. */
  public static native int remoteSize(long comm, long size);

  /** {@code MPI_Comm_set_errhandler} with {@code MPI_ERRORS_RETURN}. */
  public static native int returnErrors(long comm);

  /** {@code MPI_Comm_get_attr} for a predefined attribute. */
  public static native int intAttribute(long comm, int key, long value, long found);

  /** {@code MPI_Comm_dup}. */
  public static native int duplicate(long comm, long result);

  /** {@code MPI_Comm_idup}, and a wait that yields. */
  public static native int duplicatePolled(long comm, long result);

  /** {@code MPI_Ibarrier}, and a wait that yields. */
  public static native int meet(long comm);

  /** {@code MPI_Comm_split}. */
  public static native int split(long comm, int color, int key, long result);

  /** {@code MPI_Comm_split_type}. */
  public static native int splitType(long comm, int type, int key, long info, long result);

  /** {@code MPI_Comm_free}. */
  public static native int free(long handle);

  /** {@code MPI_Comm_dup_with_info}. */
  public static native int duplicateWithHints(long comm, long info, long result);

  /** {@code MPI_Comm_idup}, or with hints {@code MPI_Comm_idup_with_info}. */
  public static native long duplicateAsync(long comm, long info, long result);

  /** {@code MPI_Comm_create}. */
  public static native int create(long comm, long group, long result);

  /** {@code MPI_Comm_create_group}. */
  public static native int createAmong(long comm, long group, int tag, long result);

  /** {@code MPI_Intercomm_create}. */
  public static native int createInter(
      long comm, int leader, long bridge, int remoteLeader, int tag, long result);

  /** {@code MPI_Intercomm_merge}. */
  public static native int merge(long comm, boolean high, long result);

  /** {@code MPI_Comm_get_name}. */
  public static native int name(long comm, long name);

  /** {@code MPI_Comm_set_name}. */
  public static native int setName(long comm, long name);

  /** {@code MPI_Comm_get_info}. */
  public static native int hints(long comm, long result);

  /** {@code MPI_Comm_set_info}. */
  public static native int setHints(long comm, long info);
}
