package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;

/** How alike two groups or two communicators are. */
public enum Similarity {
  /** The same communicator, or groups with the same members in order ({@code MPI_IDENT}). */
  IDENTICAL,
  /** Two communicators with the same members in the same order ({@code MPI_CONGRUENT}). */
  CONGRUENT,
  /** The same members in another order ({@code MPI_SIMILAR}). */
  SIMILAR,
  /** Different members ({@code MPI_UNEQUAL}). */
  UNEQUAL;

  static Similarity of(String operation, Handle first, Handle second, Handle.Binary compare) {
    try (Call call = Call.open(operation)) {
      int code = call.ask(out -> compare.call(first.live(call), second.live(call), out)).asInt();
      if (code == Constants.number("MPI_IDENT")) {
        return IDENTICAL;
      }
      if (code == Constants.number("MPI_CONGRUENT")) {
        return CONGRUENT;
      }
      return code == Constants.number("MPI_SIMILAR") ? SIMILAR : UNEQUAL;
    }
  }
}
