package io.gangway.mpj;

import io.gangway.Op;
import org.jspecify.annotations.Nullable;

/**
 * A reduction.
 *
 * @param builtIn the library's, if it has one
 * @param function otherwise, what combines items that lie at the start of two arrays
 */
public record Reducer(@Nullable Op builtIn, Function function) {
  /** Makes the second array's items the result of the first's and its own, in that order. */
  public interface Function {
    void combine(Object earlier, Object later, int count);
  }
}
