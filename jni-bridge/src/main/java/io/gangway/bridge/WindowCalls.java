package io.gangway.bridge;

/** One-sided communication ({@code windows.c}). */
public final class WindowCalls {
  private WindowCalls() {}

  /** The number that the header defines under this name. */
  public static long constant(String name) {
    return Constants.found(name, lookUp(name));
  }

  private static native long lookUp(String name);

  /**
   * The constructor of a flavour. {@code base} points to the memory's address, given or returned.
   */
  public static native int make(
      int flavor, long base, long bytes, int unit, long info, long comm, long result);

  /** {@code MPI_Win_set_errhandler} with {@code MPI_ERRORS_RETURN}. */
  public static native int returnErrors(long win);

  /** {@code MPI_Win_free}. */
  public static native int free(long handle);

  /** {@code MPI_Win_shared_query}. */
  public static native int sharedQuery(long win, int rank, long bytes, long unit, long base);

  /** {@code MPI_Win_attach}. */
  public static native int attach(long win, long base, long bytes);

  /** {@code MPI_Win_detach}. */
  public static native int detach(long win, long base);

  /** Whether the attribute {@code MPI_WIN_MODEL} is {@code MPI_WIN_UNIFIED}. */
  public static native int isUnified(long win, long unified);

  /** {@code MPI_Win_get_group}. */
  public static native int group(long win, long group);

  /** {@code MPI_Win_get_name}. */
  public static native int name(long win, long text);

  /** {@code MPI_Win_set_name}. */
  public static native int setName(long win, long text);

  /** {@code MPI_Win_get_info}. */
  public static native int hints(long win, long info);

  /** {@code MPI_Win_set_info}. */
  public static native int setHints(long win, long info);

  /** One step of synchronisation. {@code peers} is its rank or group, if it takes one. */
  public static native int synchronize(int step, long peers, int assertions, long handle);

  /** {@code MPI_Win_flush} or {@code MPI_Win_flush_local}. */
  public static native int flush(boolean local, int rank, long win);

  /** {@code MPI_Win_test}. Returns its flag, or the negated error code. */
  public static native int test(long win);

  /** {@code MPI_Get} or {@code MPI_Put}, with the same items on both sides. */
  public static native int move(
      boolean gets, long origin, int count, long type, int rank, long displacement, long win);

  /**
   * A put, get or accumulation, which ignores the arguments that it does not take. Returns the
   * request, or 0 if the kind has none, or the negated error code.
   */
  public static native long access(
      int kind,
      long origin,
      int count,
      long type,
      long result,
      int resultCount,
      long resultType,
      int rank,
      long displacement,
      int targetCount,
      long targetType,
      long op,
      long win);

  /** {@code MPI_Compare_and_swap}. */
  public static native int compareAndSwap(
      long origin, long expected, long result, long type, int rank, long displacement, long win);

  /** Compares and swaps 8 bytes at an address, with no call to MPI. */
  public static native void compareAndSwapHere(
      long origin, long expected, long result, long target);

  /** {@code MPI_Win_get_attr}, into four zeroed words: the flavour, base, size and unit. */
  public static native int describe(long win, long facts);
}
