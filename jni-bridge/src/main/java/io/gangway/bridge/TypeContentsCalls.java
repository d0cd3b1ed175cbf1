package io.gangway.bridge;

/** How a datatype that Gangway did not make was made ({@code type_contents.c}). */
public final class TypeContentsCalls {
  private TypeContentsCalls() {}

  /**
   * {@code MPI_Type_get_envelope}, into five zeroed words: the numbers of integers, addresses,
   * large counts and types, and the combiner's position in Java's list, or -1.
   */
  public static native int envelope(long type, long envelope);

  /** {@code MPI_Type_get_contents}, into arrays as long as the envelope says. */
  public static native int contents(
      long type, long envelope, long integers, long addresses, long largeCounts, long types);

  /** {@code MPI_Type_get_name} and {@code MPI_Type_size}. */
  public static native int describe(long type, long name, long size);
}
