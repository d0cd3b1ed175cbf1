package io.gangway.bridge;

/** MPI-IO ({@code files.c}). */
public final class FileCalls {
  private FileCalls() {}

  /** The number that the header defines under this name. */
  public static long constant(String name) {
    return Constants.found(name, lookUp(name));
  }

  private static native long lookUp(String name);

  /** {@code MPI_File_open}. */
  public static native int open(long comm, long name, int modes, long info, long result);

  /** {@code MPI_File_set_errhandler} with {@code MPI_ERRORS_RETURN}. */
  public static native int returnErrors(long file);

  /** {@code MPI_File_close}. */
  public static native int close(long handle);

  /** {@code MPI_File_delete}. */
  public static native int delete(long name, long info);

  /** {@code MPI_File_get_size}. */
  public static native int size(long file, long bytes);

  /** {@code MPI_File_set_size}. */
  public static native int setSize(long file, long bytes);

  /** {@code MPI_File_preallocate}. */
  public static native int preallocate(long file, long bytes);

  /** {@code MPI_File_get_group}. */
  public static native int group(long file, long group);

  /** {@code MPI_File_get_info}. */
  public static native int hints(long file, long info);

  /** {@code MPI_File_set_info}. */
  public static native int setHints(long file, long info);

  /** {@code MPI_File_set_view}. */
  public static native int setView(
      long file,
      long displacement,
      long elementType,
      long fileType,
      long representation,
      long info);

  /** {@code MPI_File_get_view}. */
  public static native int view(
      long file, long displacement, long elementType, long fileType, long representation);

  /** {@code MPI_File_get_amode}. */
  public static native int modes(long file, long modes);

  /** {@code MPI_File_get_type_extent}. */
  public static native int typeExtent(long file, long type, long extent);

  /** {@code MPI_File_get_atomicity}. */
  public static native int isAtomic(long file, long flag);

  /** {@code MPI_File_set_atomicity}. */
  public static native int setAtomic(long file, boolean atomic);

  /** {@code MPI_File_sync}. */
  public static native int sync(long file);

  /** {@code MPI_File_seek} or {@code MPI_File_seek_shared}. */
  public static native int seek(long file, boolean shared, long offset, int whence);

  /** {@code MPI_File_get_position} or {@code MPI_File_get_position_shared}. */
  public static native int position(long file, boolean shared, long offset);

  /** {@code MPI_File_get_byte_offset}. */
  public static native int byteOffset(long file, long offset, long bytes);

  /** A blocking read or write. Returns the bytes moved, or the negated error code. */
  public static native long access(
      int kind, boolean writes, long file, long offset, long data, int count, long type);

  /** A non-blocking collective. Returns the request, or the negated error code. */
  public static native long start(
      int kind, boolean writes, long file, long offset, long data, int count, long type);

  /** Begins a split collective. Returns 0, or the negated error code. */
  public static native long begin(
      int kind, boolean writes, long file, long offset, long data, int count, long type);

  /** Ends a split collective. Returns the bytes moved, or the negated error code. */
  public static native long end(int kind, boolean writes, long file, long data);
}
