package io.gangway.bridge;

/** Derived datatypes, packing, and the library's memory ({@code datatypes.c}). */
public final class DatatypeCalls {
  private DatatypeCalls() {}

  /** {@code MPI_Type_contiguous}. */
  public static native int contiguous(int count, long item, long result);

  /** {@code MPI_Type_vector} or {@code MPI_Type_create_hvector}. */
  public static native int vector(
      int blocks, int length, long stride, boolean inBytes, long item, long result);

  /** {@code MPI_Type_indexed}, or one of its forms with one length or displacements in bytes. */
  public static native int indexed(
      int blocks,
      long lengths,
      boolean oneLength,
      long places,
      boolean inBytes,
      long item,
      long result);

  /** {@code MPI_Type_create_struct}. */
  public static native int struct(int blocks, long lengths, long places, long types, long result);

  /** {@code MPI_Type_create_subarray}. */
  public static native int subarray(
      int dimensions, long sizes, long subsizes, long starts, int order, long item, long result);

  /** {@code MPI_Type_create_darray}. */
  public static native int darray(
      int ranks,
      int rank,
      int dimensions,
      long sizes,
      long kinds,
      long lengths,
      long grid,
      int order,
      long item,
      long result);

  /** A type without data that has this extent. */
  public static native int empty(long item, long extent, long result);

  /** {@code MPI_Type_create_resized}. */
  public static native int resized(long item, long lowerBound, long extent, long result);

  /** {@code MPI_Type_dup}. */
  public static native int duplicate(long item, long result);

  /** {@code MPI_Type_commit}, and then {@code MPI_Type_get_extent} into two {@code long}s. */
  public static native int commit(long type, long bounds);

  /** {@code MPI_Type_set_name}. */
  public static native int setName(long type, long name);

  /** {@code MPI_Pack_size}. */
  public static native int packSize(int count, long type, long comm, long size);

  /** {@code MPI_Pack} or {@code MPI_Unpack}. */
  public static native int pack(
      boolean packs,
      long items,
      int count,
      long type,
      long packed,
      int bytes,
      long position,
      long comm);

  /** Reverses the bytes of each number of this width. */
  public static native void swap(long address, long bytes, int width);

  /** {@code MPI_Alloc_mem}, zeroed. */
  public static native int allocate(long bytes, long info, long result);

  /** {@code MPI_Free_mem}. */
  public static native int deallocate(long address);

  /** {@code MPI_Type_free}. */
  public static native int free(long handle);
}
