package io.gangway;

import io.gangway.internal.trace.Regions;
import java.util.Objects;

/** A named stretch of the program, for tuning and tracing. Get it from {@link Mpi#region}. */
public final class Region implements AutoCloseable {
  private final String name;
  private final long startNanos;
  private boolean closed;

  Region(String name) {
    this.name = Objects.requireNonNull(name, "name");
    this.startNanos = Regions.begin(name);
  }

  /** Ends the region. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      Regions.end(name, startNanos);
    }
  }
}
