package io.gangway;

import static java.util.Objects.requireNonNull;

import io.gangway.internal.windows.AccessKind;
import io.gangway.internal.windows.WindowAtomics;
import io.gangway.internal.windows.WindowHandle;
import io.gangway.internal.windows.WindowTransfers;
import org.jspecify.annotations.Nullable;

/**
 * Accesses to the memory of a {@link Window}'s ranks. Each needs an epoch ({@link
 * WindowSynchronization}) and only starts the transfer: leave its data alone until the epoch ends,
 * a flush covers it or, for the {@code Async} forms, its request finishes. Gangway keeps the memory
 * alive meanwhile, and fills arrays at that moment.
 *
 * <p>A displacement counts the target's units. Unless a target type and count are given, the target
 * has the local data's items, one after another. Both sides must have the same size. An access to
 * {@link Communicator#NO_RANK} does nothing.
 */
public sealed interface RemoteAccess permits Window {
  private static WindowHandle window(RemoteAccess self) {
    return ((Window) self).window;
  }

  /** Writes to a rank's memory ({@code MPI_Put}). */
  default void put(Data origin, int rank, long displacement) {
    WindowTransfers.move(false, window(this), origin.span, rank, displacement);
  }

  /** Like {@link #put(Data, int, long)}, with the target's layout. */
  default void put(
      Data origin, int rank, long displacement, Datatype targetType, long targetCount) {
    move(AccessKind.PUT, origin, rank, displacement, targetType, targetCount);
  }

  /**
   * Like {@link #put}, with a request that finishes when the origin may be reused ({@code
   * MPI_Rput}).
   */
  default Request putAsync(Data origin, int rank, long displacement) {
    return putAsync(origin, rank, displacement, origin.type(), origin.count());
  }

  /** Like {@link #putAsync(Data, int, long)}, with the target's layout. */
  default Request putAsync(
      Data origin, int rank, long displacement, Datatype targetType, long targetCount) {
    return new Request(
        requireNonNull(
            move(AccessKind.PUT_ASYNC, origin, rank, displacement, targetType, targetCount)));
  }

  /** Reads from a rank's memory ({@code MPI_Get}). */
  default void get(Data result, int rank, long displacement) {
    WindowTransfers.move(true, window(this), result.span, rank, displacement);
  }

  /** Like {@link #get(Data, int, long)}, with the target's layout. */
  default void get(
      Data result, int rank, long displacement, Datatype targetType, long targetCount) {
    move(AccessKind.GET, result, rank, displacement, targetType, targetCount);
  }

  /**
   * Like {@link #get}, with a request that finishes when the data has arrived ({@code MPI_Rget}).
   */
  default Request getAsync(Data result, int rank, long displacement) {
    return getAsync(result, rank, displacement, result.type(), result.count());
  }

  /** Like {@link #getAsync(Data, int, long)}, with the target's layout. */
  default Request getAsync(
      Data result, int rank, long displacement, Datatype targetType, long targetCount) {
    return new Request(
        requireNonNull(
            move(AccessKind.GET_ASYNC, result, rank, displacement, targetType, targetCount)));
  }

  /**
   * Combines the origin with a rank's elements, each atomically, by a predefined operation or
   * {@link Op#REPLACE} ({@code MPI_Accumulate}).
   */
  default void accumulate(Data origin, int rank, long displacement, Op op) {
    accumulate(origin, rank, displacement, origin.type(), origin.count(), op);
  }

  /** Like {@link #accumulate(Data, int, long, Op)}, with the target's layout. */
  default void accumulate(
      Data origin, int rank, long displacement, Datatype targetType, long targetCount, Op op) {
    AccessKind kind = AccessKind.ACCUMULATE;
    combine(kind, origin, Data.empty(), rank, displacement, targetType, targetCount, op);
  }

  /**
   * Like {@link #accumulate}, with a request that finishes when the origin may be reused ({@code
   * MPI_Raccumulate}).
   */
  default Request accumulateAsync(Data origin, int rank, long displacement, Op op) {
    return accumulateAsync(origin, rank, displacement, origin.type(), origin.count(), op);
  }

  /** Like {@link #accumulateAsync(Data, int, long, Op)}, with the target's layout. */
  default Request accumulateAsync(
      Data origin, int rank, long displacement, Datatype targetType, long targetCount, Op op) {
    AccessKind kind = AccessKind.ACCUMULATE_ASYNC;
    return new Request(
        requireNonNull(
            combine(kind, origin, Data.empty(), rank, displacement, targetType, targetCount, op)));
  }

  /**
   * Accumulates, and fetches the values from before. {@link Op#NO_OP} ignores the origin and only
   * reads ({@code MPI_Get_accumulate}).
   */
  default void getAccumulate(Data origin, Data result, int rank, long displacement, Op op) {
    getAccumulate(origin, result, rank, displacement, result.type(), result.count(), op);
  }

  /** Like {@link #getAccumulate(Data, Data, int, long, Op)}, with the target's layout. */
  default void getAccumulate(
      Data origin,
      Data result,
      int rank,
      long displacement,
      Datatype targetType,
      long targetCount,
      Op op) {
    combine(
        AccessKind.GET_ACCUMULATE, origin, result, rank, displacement, targetType, targetCount, op);
  }

  /**
   * Like {@link #getAccumulate}, with a request that finishes when the result has arrived ({@code
   * MPI_Rget_accumulate}).
   */
  default Request getAccumulateAsync(Data origin, Data result, int rank, long displacement, Op op) {
    return getAccumulateAsync(
        origin, result, rank, displacement, result.type(), result.count(), op);
  }

  /** Like {@link #getAccumulateAsync(Data, Data, int, long, Op)}, with the target's layout. */
  default Request getAccumulateAsync(
      Data origin,
      Data result,
      int rank,
      long displacement,
      Datatype targetType,
      long targetCount,
      Op op) {
    AccessKind kind = AccessKind.GET_ACCUMULATE_ASYNC;
    return new Request(
        requireNonNull(
            combine(kind, origin, result, rank, displacement, targetType, targetCount, op)));
  }

  /** Like {@link #getAccumulate}, but quicker, for one item ({@code MPI_Fetch_and_op}). */
  default void fetchAndOp(Data origin, Data result, int rank, long displacement, Op op) {
    combine(AccessKind.FETCH_AND_OP, origin, result, rank, displacement, result.type(), 1, op);
  }

  /**
   * Replaces one integer, boolean or byte by the origin if it equals the expected one, and fetches
   * the value from before in either case ({@code MPI_Compare_and_swap}).
   */
  default void compareAndSwap(
      Data origin, Data expected, Data result, int rank, long displacement) {
    WindowAtomics.compareAndSwap(
        window(this), origin.span, expected.span, result.span, rank, displacement);
  }

  private @Nullable Object move(
      AccessKind kind, Data local, int rank, long at, Datatype type, long count) {
    return WindowTransfers.move(kind, window(this), local.span, rank, at, type.type, count);
  }

  private @Nullable Object combine(
      AccessKind kind, Data origin, Data old, int rank, long at, Datatype type, long count, Op op) {
    return WindowAtomics.accumulate(
        kind, window(this), origin.span, old.span, rank, at, type.type, count, op.op);
  }
}
