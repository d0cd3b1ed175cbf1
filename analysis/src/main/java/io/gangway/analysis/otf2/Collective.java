package io.gangway.analysis.otf2;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The collective operations that OTF2 knows, with its numbers for them. */
enum Collective {
  BARRIER(0, Role.BARRIER),
  BCAST(1, Role.ONE_TO_ALL),
  GATHER(2, Role.ALL_TO_ONE),
  GATHERV(3, Role.ALL_TO_ONE),
  SCATTER(4, Role.ONE_TO_ALL),
  SCATTERV(5, Role.ONE_TO_ALL),
  ALLGATHER(6, Role.ALL_TO_ALL),
  ALLGATHERV(7, Role.ALL_TO_ALL),
  ALLTOALL(8, Role.ALL_TO_ALL),
  ALLTOALLV(9, Role.ALL_TO_ALL),
  ALLTOALLW(10, Role.ALL_TO_ALL),
  ALLREDUCE(11, Role.ALL_TO_ALL),
  REDUCE(12, Role.ALL_TO_ONE),
  REDUCE_SCATTER(13, Role.ALL_TO_ALL),
  SCAN(14, Role.OTHER_COLLECTIVE),
  EXSCAN(15, Role.OTHER_COLLECTIVE),
  REDUCE_SCATTER_BLOCK(16, Role.ALL_TO_ALL);

  private static final Map<String, Collective> BY_FUNCTION = new HashMap<>();

  static {
    for (Collective kind : values()) {
      String lower = kind.name().toLowerCase(Locale.ROOT);
      String blocking = "MPI_" + kind.name().charAt(0) + lower.substring(1);
      BY_FUNCTION.put(blocking, kind);
      BY_FUNCTION.put(blocking + "_init", kind);
      BY_FUNCTION.put("MPI_I" + lower, kind);
    }
  }

  final int code;
  final Role role;

  Collective(int code, Role role) {
    this.code = code;
    this.role = role;
  }

  /** Returns what a function does, in its blocking, nonblocking or persistent form. */
  static @Nullable Collective of(String function) {
    return BY_FUNCTION.get(function);
  }

  boolean hasRoot() {
    return role == Role.ONE_TO_ALL || role == Role.ALL_TO_ONE;
  }

  boolean sends(boolean root) {
    return root || role != Role.ONE_TO_ALL;
  }

  boolean receives(boolean root) {
    return root ? role != Role.ONE_TO_ALL : role != Role.ALL_TO_ONE;
  }
}
