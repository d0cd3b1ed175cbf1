package io.gangway;

import io.gangway.internal.core.BoundObjects;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Hints;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.LongToIntFunction;

/** Lends the library's handles to the tuning package, which cannot see {@link Handle}. */
public final class ToolAccess implements BoundObjects.Access {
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

  @Override
  public Map<String, String> fetchHints(Call call, LongToIntFunction getter) {
    return Hints.fetch(call, getter);
  }

  @Override
  public void withHints(Call call, Map<String, String> hints, LongConsumer user) {
    try (Hints info = Hints.neverNull(call, hints)) {
      user.accept(info.handle());
    }
  }
}
