package io.gangway.internal.windows;

import io.gangway.internal.communicators.CommHandle;
import org.jspecify.annotations.Nullable;

/**
 * The one collective that windows need. They get it from their callers, as no chapter uses another.
 */
public interface Gatherer {
  /** Gathers an array from each rank into another. The counts are null if they are all equal. */
  void allGather(CommHandle comm, Object part, Object whole, int @Nullable [] counts);
}
