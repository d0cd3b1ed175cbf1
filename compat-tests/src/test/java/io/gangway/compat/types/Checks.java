package io.gangway.compat.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.lang.reflect.Field;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of datatypes and collectives share. */
final class Checks {
  private Checks() {}

  static void refused(ErrorClass errorClass, String text, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(
            MpiException.class, e -> assertThat(e.errorClass()).as("%s", e).isEqualTo(errorClass));
  }

  /** Runs the body as if an {@code int} could count only so far, to test large counts cheaply. */
  static void withCountLimit(long items, Runnable body) throws ReflectiveOperationException {
    Field limit = Class.forName("io.gangway.LargeCounts").getDeclaredField("limit");
    limit.setAccessible(true);
    limit.setLong(null, items);
    try {
      body.run();
    } finally {
      limit.setLong(null, Integer.MAX_VALUE);
    }
  }
}
