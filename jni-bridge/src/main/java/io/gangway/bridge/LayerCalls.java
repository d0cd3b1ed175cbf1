package io.gangway.bridge;

/** Open MPI's messaging layer, once the library runs ({@code layers.c}). */
public final class LayerCalls {
  private LayerCalls() {}

  /** Whether messages go through ob1, or through a monitoring layer that hides what it wraps. */
  public static native boolean usesOb1();

  /** Whether messages go through the UCX layer. */
  public static native boolean usesUcx();
}
