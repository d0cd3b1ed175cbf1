package io.gangway.bridge;

/** Groups of processes ({@code groups.c}). */
public final class GroupCalls {
  private GroupCalls() {}

  /** {@code MPI_Group_size}. */
  public static native int size(long group, long size);

  /** {@code MPI_Group_rank}. */
  public static native int rank(long group, long rank);

  /** {@code MPI_Group_translate_ranks}. */
  public static native int translate(long from, int count, long ranks, long to, long result);

  /** The world rank that Open MPI's own record of a member gives, or -1. It may be wrong. */
  public static native int guessWorldRank(long group, int member);

  /**
   * {@code MPI_Group_translate_ranks} for one member: to only one world rank, or with -1 to all.
   */
  public static native int findInWorld(long group, int member, int only, long result);

  /** {@code MPI_Group_union}. */
  public static native int union(long first, long second, long result);

  /** {@code MPI_Group_incl}. */
  public static native int include(long group, int count, long ranks, long result);

  /** {@code MPI_Comm_group} or {@code MPI_Comm_remote_group}. */
  public static native int ofCommunicator(long comm, boolean remote, long result);

  /** {@code MPI_Group_free}. */
  public static native int free(long handle);
}
