package io.gangway.bridge;

/** Starting processes, and connecting to other jobs ({@code processes.c}). */
public final class ProcessCalls {
  private ProcessCalls() {}

  /** {@code MPI_Comm_spawn}. */
  public static native int spawn(
      long command, long arguments, int ranks, long info, int root, long comm, long result);

  /** {@code MPI_Comm_spawn_multiple}. */
  public static native int spawnMultiple(
      int count,
      long commands,
      long arguments,
      long ranks,
      long infos,
      int root,
      long comm,
      long result);

  /** {@code MPI_Comm_get_parent}. */
  public static native int parent(long result);

  /** {@code MPI_Open_port}. */
  public static native int openPort(long info, long name);

  /** {@code MPI_Close_port}. */
  public static native int closePort(long name);

  /** {@code MPI_Comm_accept}. */
  public static native int accept(long port, long info, int root, long comm, long result);

  /** {@code MPI_Comm_connect}. */
  public static native int connect(long port, long info, int root, long comm, long result);

  /** {@code MPI_Publish_name}. */
  public static native int publish(long service, long info, long port);

  /** {@code MPI_Unpublish_name}. */
  public static native int unpublish(long service, long info, long port);

  /** {@code MPI_Lookup_name}. */
  public static native int lookUp(long service, long info, long port);

  /** The file descriptor of one of the JDK's socket channels, which has no getter, or else -1. */
  public static native int descriptor(Object channel);

  /** {@code MPI_Comm_join}. */
  public static native int join(int descriptor, long result);

  /** {@code MPI_Comm}. */
  public static native int disconnect(long handle);
}
