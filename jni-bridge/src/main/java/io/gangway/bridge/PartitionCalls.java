package io.gangway.bridge;

/** Partitioned communication ({@code partitions.c}). */
public final class PartitionCalls {
  private PartitionCalls() {}

  /** {@code MPI_Psend_init} or {@code MPI_Precv_init}: the request, or the negated error code. */
  public static native long init(
      boolean sends,
      long data,
      int partitions,
      long count,
      long type,
      int peer,
      int tag,
      long comm);

  /** {@code MPI_Pready}. */
  public static native int ready(int partition, long request);

  /** {@code MPI_Parrived}. */
  public static native int arrived(long request, int partition, long flag);
}
