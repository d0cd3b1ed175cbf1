package io.gangway.internal.report;

import io.gangway.MpiInterruptedException;
import io.gangway.RemoteTaskException;
import io.gangway.Status;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lets the layers make the public values whose constructors the API does not export. */
public final class Values {
  /** What the API package provides. */
  public interface Maker {
    Status status(int source, int tag, long bytes, long itemBytes);

    Status cancelled();

    MpiInterruptedException interrupted(String operation);

    RemoteTaskException thrownOn(int rank);

    RemoteTaskException standingFor(Throwable original);

    /** The handle object behind an object of the API, if it has one. */
    @Nullable Object unwrap(Object object);
  }

  private static volatile @Nullable Maker maker;

  private Values() {}

  public static void provide(Maker provided) {
    maker = provided;
  }

  public static Maker maker() {
    if (maker == null) {
      try {
        Class.forName("io.gangway.ValueMaker");
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("Gangway's jar is incomplete", e);
      }
    }
    return Objects.requireNonNull(maker);
  }
}
