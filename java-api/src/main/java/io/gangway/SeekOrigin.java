package io.gangway;

/** What the offset of a seek in a {@link ParallelFile} counts from. */
public enum SeekOrigin {
  /** The view's first element ({@code MPI_SEEK_SET}). */
  START,
  /** The pointer's present place ({@code MPI_SEEK_CUR}). */
  CURRENT,
  /** The view's first element past the end of the file ({@code MPI_SEEK_END}). */
  END
}
