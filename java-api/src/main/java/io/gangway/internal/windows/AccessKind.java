package io.gangway.internal.windows;

import io.gangway.internal.core.RequestState;
import org.jspecify.annotations.Nullable;

/** The accesses that share one entry to the shim, in the order of {@code windows.c}. */
public enum AccessKind {
  PUT("MPI_Put", false),
  GET("MPI_Get", true),
  ACCUMULATE("MPI_Accumulate", false),
  GET_ACCUMULATE("MPI_Get_accumulate", true),
  FETCH_AND_OP("MPI_Fetch_and_op", true),
  PUT_ASYNC("MPI_Rput", false),
  GET_ASYNC("MPI_Rget", true),
  ACCUMULATE_ASYNC("MPI_Raccumulate", false),
  GET_ACCUMULATE_ASYNC("MPI_Rget_accumulate", true);

  final String function;
  final boolean fetches;

  AccessKind(String function, boolean fetches) {
    this.function = function;
    this.fetches = fetches;
  }

  boolean hasRequest() {
    return compareTo(PUT_ASYNC) >= 0;
  }

  /** The same access without a request. */
  AccessKind plain() {
    return hasRequest() ? values()[ordinal() - PUT_ASYNC.ordinal()] : this;
  }

  /** What the access returns if it has nothing left to do. */
  @Nullable RequestState finished() {
    return hasRequest() ? RequestState.finished(function) : null;
  }
}
