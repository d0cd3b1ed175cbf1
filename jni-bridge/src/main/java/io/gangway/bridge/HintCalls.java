package io.gangway.bridge;

/** {@code MPI_Info} objects ({@code hints.c}). */
public final class HintCalls {
  private HintCalls() {}

  /** {@code MPI_Info_create}. */
  public static native int create(long result);

  /** {@code MPI_Info_set}. */
  public static native int set(long info, long key, long value);

  /** {@code MPI_Info_get_nkeys}. */
  public static native int count(long info, long count);

  /** {@code MPI_Info_get_nthkey}. */
  public static native int key(long info, int index, long key);

  /** {@code MPI_Info_get}. */
  public static native int value(long info, long key, int most, long value);

  /** {@code MPI_Info_free}. */
  public static native int free(long handle);

  /** {@code MPI_Get_hw_resource_info}. */
  public static native int hardware(long result);
}
