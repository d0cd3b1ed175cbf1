package io.gangway.compat.types;

import java.lang.reflect.Field;

/** What the tests of datatypes and collectives share. */
final class Checks {
  private Checks() {}

  /** Runs the body as if an {@code int} could count only so far, to test large counts cheaply. */
  static void withCountLimit(long items, Runnable body) throws ReflectiveOperationException {
    Field limit =
        Class.forName("io.gangway.internal.collectives.LargeCounts").getDeclaredField("limit");
    limit.setAccessible(true);
    limit.setLong(null, items);
    try {
      body.run();
    } finally {
      limit.setLong(null, Integer.MAX_VALUE);
    }
  }
}
