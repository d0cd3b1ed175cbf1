package io.gangway.compat.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The assertion on a call that must fail. */
public final class Refusals {
  private Refusals() {}

  /** Asserts an {@link MpiException} of this class with these words, and returns it for more. */
  public static AbstractThrowableAssert<?, ?> assertRefused(
      ErrorClass kind, String words, ThrowingCallable call) {
    return assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            MpiException.class, e -> assertThat(e.errorClass()).as("%s", e).isEqualTo(kind));
  }
}
