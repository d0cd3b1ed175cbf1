package io.gangway;

/** A promise that lets the library skip part of a window's synchronisation. It must be true. */
public enum WindowAssertion {
  /** The matching post has been made, or no lock conflicts ({@code MPI_MODE_NOCHECK}). */
  NO_CHECK,
  /** This rank has not written its own memory since it synchronised ({@code MPI_MODE_NOSTORE}). */
  NO_STORE,
  /** No rank will write this rank's memory in the new epoch ({@code MPI_MODE_NOPUT}). */
  NO_PUT,
  /** The fence completes no access, on any rank ({@code MPI_MODE_NOPRECEDE}). */
  NO_PRECEDE,
  /** The fence starts no epoch, on any rank ({@code MPI_MODE_NOSUCCEED}). */
  NO_SUCCEED
}
