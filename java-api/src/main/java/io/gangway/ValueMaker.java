package io.gangway;

import io.gangway.internal.report.Values;
import org.jspecify.annotations.Nullable;

/** Lends the package-private constructors of the public values to the layers below. */
final class ValueMaker implements Values.Maker {
  static {
    Values.provide(new ValueMaker());
  }

  private ValueMaker() {}

  @Override
  public Status status(int source, int tag, long bytes, long itemBytes) {
    return Status.of(source, tag, bytes, itemBytes);
  }

  @Override
  public Status cancelled() {
    return Status.CANCELLED;
  }

  @Override
  public MpiInterruptedException interrupted(String operation) {
    return new MpiInterruptedException(operation);
  }

  @Override
  public RemoteTaskException thrownOn(int rank) {
    return RemoteTaskException.thrownOn(rank);
  }

  @Override
  public RemoteTaskException standingFor(Throwable original) {
    return RemoteTaskException.standingFor(original);
  }

  @Override
  public @Nullable Object unwrap(Object object) {
    return HandleKind.unwrap(object);
  }
}
