package io.gangway.bridge;

import org.jspecify.annotations.Nullable;

/** Local reductions, and those that call Java ({@code reductions.c}). */
public final class ReductionCalls {
  /** Gets every call that MPI makes to an operation from {@link #create}. */
  public interface Handler {
    /** Combines the items, and tells whether it knew the type. */
    boolean combine(long input, long inOut, long count, long type);
  }

  private static volatile @Nullable Handler handler;

  private ReductionCalls() {}

  /** Sets the handler. */
  public static void handleWith(Handler newHandler) {
    handler = newHandler;
  }

  @SuppressWarnings("UnusedMethod") // The shim calls it.
  private static boolean combine(long input, long inOut, long count, long type) {
    Handler present = handler;
    return present != null && present.combine(input, inOut, count, type);
  }

  /** {@code MPI_Op_create}, with large counts if the library has them. */
  public static native int create(boolean commutative, long result);

  /** How many of MPI's calls the handler has missed, as when a thread's stack was full. */
  public static native long lostCalls();

  /** {@code MPI_Reduce_local}. */
  public static native int reduceLocal(long input, long inOut, int count, long type, long op);

  /** The same, as a trial of Gangway's own. */
  public static native int tryOut(long input, long inOut, int count, long type, long op);
}
