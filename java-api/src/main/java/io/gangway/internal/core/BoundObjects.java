package io.gangway.internal.core;

import io.gangway.ErrorClass;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** The way from a communicator, window or the like to the handle that MPI_T binds, and to hints. */
public final class BoundObjects {
  private static volatile @Nullable Access access;

  private BoundObjects() {}

  /** Implemented in the package that owns the handles. */
  public interface Access {
    /** Returns the error class that goes with the object's kind; empty if it has no handle. */
    Optional<ErrorClass> kind(Object object);

    /** Returns the object's handle, or throws if it is closed. Hold the gate. */
    long live(Object object, String operation);

    /** Returns the entries of the {@code MPI_Info} that the getter writes to an address. */
    Map<String, String> fetchHints(Call call, LongToIntFunction getter);

    /** Lends the map as an {@code MPI_Info}. */
    void withHints(Call call, Map<String, String> hints, LongConsumer user);
  }

  /** Called by the implementation as its class is initialised. */
  public static void provide(Access implementation) {
    access = implementation;
  }

  /** Returns the implementation. It is loaded by name, so that other jobs do not pay for it. */
  public static Access access() {
    if (access == null) {
      try {
        Class.forName("io.gangway.ToolAccess");
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("Gangway's jar is incomplete", e);
      }
    }
    return Objects.requireNonNull(access);
  }
}
