package io.gangway;

/** How a {@link ParallelFile} is opened. Give {@link #READ}, {@link #WRITE} or both. */
public enum FileMode {
  /** Allows reading ({@code MPI_MODE_RDONLY}, or {@code MPI_MODE_RDWR} with {@link #WRITE}). */
  READ,
  /** Allows writing ({@code MPI_MODE_WRONLY}). It does not empty the file. */
  WRITE,
  /** Creates the file if it does not exist ({@code MPI_MODE_CREATE}). */
  CREATE,
  /** With {@link #CREATE}, fails if the file exists ({@code MPI_MODE_EXCL}). */
  EXCLUSIVE,
  /** Deletes the file when it is closed ({@code MPI_MODE_DELETE_ON_CLOSE}). */
  DELETE_ON_CLOSE,
  /** Promises that nobody else has the file open ({@code MPI_MODE_UNIQUE_OPEN}). */
  UNIQUE_OPEN,
  /** Allows access only at the shared pointer, without seeking ({@code MPI_MODE_SEQUENTIAL}). */
  SEQUENTIAL,
  /** Starts all pointers at the end of the file ({@code MPI_MODE_APPEND}). */
  APPEND
}
