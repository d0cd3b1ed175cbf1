package io.gangway.bridge;

/** The datatypes that Gangway makes for itself ({@code wire_types.c}). */
public final class WireTypeCalls {
  private WireTypeCalls() {}

  /** A committed {@code MPI_Type_create_hvector}. */
  public static native int strided(
      int blocks, int blockLength, long strideBytes, long item, long result);

  /** A committed type of more consecutive items than an {@code int} can count. */
  public static native int repeated(
      long count, long item, long lowerBound, long extent, long result);

  /** {@code MPI_Type_dup}. */
  public static native int duplicate(long item, long result);

  /** {@code MPI_Type_free}. */
  public static native int free(long handle);
}
