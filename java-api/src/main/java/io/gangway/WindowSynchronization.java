package io.gangway;

import static io.gangway.internal.windows.WindowEpochs.NO_ASSERTIONS;

import io.gangway.internal.windows.WindowEpochs;
import io.gangway.internal.windows.WindowEpochs.Step;

/**
 * The epochs of a {@link Window}. An access needs one, and is complete only when the epoch ends or
 * is flushed. A call in the wrong epoch throws with {@link ErrorClass#RMA_SYNC} and changes
 * nothing.
 */
public sealed interface WindowSynchronization permits Window {
  private static WindowEpochs epochs(WindowSynchronization self) {
    return ((Window) self).window.epochs;
  }

  /** Completes all ranks' accesses and opens an epoch ({@code MPI_Win_fence}). Collective. */
  default void fence() {
    fence(NO_ASSERTIONS);
  }

  /** Like {@link #fence()}, with any assertions but {@code NO_CHECK}. */
  default void fence(WindowAssertion... assertions) {
    epochs(this).take(Step.FENCE, 0, assertions);
  }

  /**
   * Lets these ranks access this one's memory until {@link #await} ({@code MPI_Win_post}). It takes
   * {@code NO_CHECK}, {@code NO_STORE} and {@code NO_PUT}.
   */
  default void post(Group origins, WindowAssertion... assertions) {
    epochs(this).open(Step.POST, origins.group, assertions);
  }

  /**
   * Opens an epoch to these ranks, and may wait for them to {@link #post} ({@code MPI_Win_start}).
   * It takes {@code NO_CHECK}.
   */
  default void start(Group targets, WindowAssertion... assertions) {
    epochs(this).open(Step.START, targets.group, assertions);
  }

  /** Ends the epoch that {@link #start} opened ({@code MPI_Win_complete}). */
  default void complete() {
    epochs(this).take(Step.COMPLETE, 0, NO_ASSERTIONS);
  }

  /**
   * Waits until the ranks given to {@link #post} have completed ({@code MPI_Win_wait}). Other
   * threads can call MPI meanwhile.
   */
  default void await() {
    epochs(this).await();
  }

  /** Like {@link #await}, but returns false instead of waiting ({@code MPI_Win_test}). */
  default boolean test() {
    return epochs(this).test("MPI_Win_test");
  }

  /** Opens an epoch to a rank and keeps all others out ({@code MPI_Win_lock}, exclusive). */
  default void lock(int rank) {
    lock(rank, NO_ASSERTIONS);
  }

  /** Like {@link #lock(int)}. It takes {@code NO_CHECK}. */
  default void lock(int rank, WindowAssertion... assertions) {
    epochs(this).take(Step.LOCK_EXCLUSIVE, rank, assertions);
  }

  /** Opens an epoch to a rank and keeps exclusive ones out ({@code MPI_Win_lock}, shared). */
  default void lockShared(int rank) {
    lockShared(rank, NO_ASSERTIONS);
  }

  /** Like {@link #lockShared(int)}. It takes {@code NO_CHECK}. */
  default void lockShared(int rank, WindowAssertion... assertions) {
    epochs(this).take(Step.LOCK_SHARED, rank, assertions);
  }

  /** Completes the accesses to a rank and gives up its lock ({@code MPI_Win_unlock}). */
  default void unlock(int rank) {
    epochs(this).take(Step.UNLOCK, rank, NO_ASSERTIONS);
  }

  /**
   * Takes a shared lock on every rank ({@code MPI_Win_lock_all}). It is not collective, and takes
   * {@code NO_CHECK}.
   */
  default void lockAll(WindowAssertion... assertions) {
    epochs(this).take(Step.LOCK_ALL, 0, assertions);
  }

  /** Ends the epoch that {@link #lockAll} opened ({@code MPI_Win_unlock_all}). */
  default void unlockAll() {
    epochs(this).take(Step.UNLOCK_ALL, 0, NO_ASSERTIONS);
  }

  /** Completes the accesses to a locked rank, here and there ({@code MPI_Win_flush}). */
  default void flush(int rank) {
    epochs(this).flush(false, rank);
  }

  /** Like {@link #flush}, for every locked rank ({@code MPI_Win_flush_all}). */
  default void flushAll() {
    epochs(this).take(Step.FLUSH_ALL, 0, NO_ASSERTIONS);
  }

  /**
   * Completes the accesses to a locked rank here only: results have arrived, and sources may be
   * reused ({@code MPI_Win_flush_local}).
   */
  default void flushLocal(int rank) {
    epochs(this).flush(true, rank);
  }

  /** Like {@link #flushLocal}, for every locked rank ({@code MPI_Win_flush_local_all}). */
  default void flushLocalAll() {
    epochs(this).take(Step.FLUSH_LOCAL_ALL, 0, NO_ASSERTIONS);
  }

  /**
   * Orders this rank's direct accesses with the window's, while a lock is held ({@code
   * MPI_Win_sync}).
   */
  default void sync() {
    epochs(this).take(Step.SYNC, 0, NO_ASSERTIONS);
  }
}
