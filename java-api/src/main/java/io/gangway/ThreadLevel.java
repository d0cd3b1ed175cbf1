package io.gangway;

/** How freely a rank's threads may call MPI, from least to most. */
public enum ThreadLevel {
  /** {@code MPI_THREAD_SINGLE}: only the initialising thread calls MPI, and progress is manual. */
  SINGLE,
  /** {@code MPI_THREAD_FUNNELED}: as {@link #SINGLE}, but the library expects other threads. */
  FUNNELED,
  /**
   * {@code MPI_THREAD_SERIALIZED}, the default: any thread may call at any time, and Gangway takes
   * turns for them. A blocking collective keeps the other threads waiting.
   */
  SERIALIZED,
  /** {@code MPI_THREAD_MULTIPLE}: no blocked call keeps another thread waiting. */
  MULTIPLE
}
