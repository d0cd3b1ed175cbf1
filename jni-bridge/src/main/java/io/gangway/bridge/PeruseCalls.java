package io.gangway.bridge;

/** Open MPI's PERUSE events ({@code peruse.c}). Only for a library that has them. */
public final class PeruseCalls {
  private PeruseCalls() {}

  /** Sets the ring that events go to, by its records, capacity and count. 0 drops them. */
  public static native void writeTo(long records, long capacity, long count);

  /**
   * {@code PERUSE_Event_comm_register} and {@code PERUSE_Event_activate}, for every event. The
   * records carry the id. Returns PERUSE's error code.
   */
  public static native int watch(long comm, int id);
}
