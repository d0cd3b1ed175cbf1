package io.gangway.internal.windows;

import io.gangway.internal.core.RequestState;
import org.jspecify.annotations.Nullable;

/** The accesses that take any count and layout, in the order of {@code windows.c}. */
public enum AccessKind {
  PUT("MPI_Put"),
  GET("MPI_Get"),
  ACCUMULATE("MPI_Accumulate"),
  GET_ACCUMULATE("MPI_Get_accumulate"),
  PUT_ASYNC("MPI_Rput"),
  GET_ASYNC("MPI_Rget"),
  ACCUMULATE_ASYNC("MPI_Raccumulate"),
  GET_ACCUMULATE_ASYNC("MPI_Rget_accumulate");

  final String function;

  AccessKind(String function) {
    this.function = function;
  }

  boolean hasRequest() {
    return ordinal() >= PUT_ASYNC.ordinal();
  }

  /** What the access returns if it has nothing left to do. */
  @Nullable RequestState finished() {
    return hasRequest() ? RequestState.finished(function) : null;
  }
}
