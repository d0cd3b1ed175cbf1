package io.gangway;

import io.gangway.internal.tuning.BoundObjects;
import java.util.Optional;

/** Lends the library's handles to the tuning package, which cannot see {@link Handle}. */
final class ToolAccess implements BoundObjects.Access {
  static {
    BoundObjects.provide(new ToolAccess());
  }

  private ToolAccess() {}

  @Override
  public Optional<ErrorClass> kind(Object object) {
    return object instanceof Handle handle ? Optional.of(handle.errorClass()) : Optional.empty();
  }

  @Override
  public long live(Object object, String operation) {
    return ((Handle) object).live(operation);
  }
}
