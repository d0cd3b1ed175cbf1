package io.gangway;

/**
 * The part of a {@link ParallelFile} that a rank sees. Offsets and pointers count its elements.
 *
 * @param displacement the byte at which the view starts, or {@link #CURRENT}
 * @param elementType the unit of access
 * @param fileType a pattern of elements and holes, in ascending order, that repeats to the end
 * @param representation {@code native}, {@code internal} or the portable {@code external32}
 */
public record FileView(
    long displacement, Datatype elementType, Datatype fileType, String representation) {
  /** Starts a sequential file's view at the shared pointer ({@code MPI_DISPLACEMENT_CURRENT}). */
  public static final long CURRENT = -1_000_005;

  /** A view in the representation {@code native}: the same bytes as in memory. */
  public FileView(long displacement, Datatype elementType, Datatype fileType) {
    this(displacement, elementType, fileType, "native");
  }
}
