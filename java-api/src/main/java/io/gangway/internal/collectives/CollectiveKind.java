package io.gangway.internal.collectives;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.types.Span;
import java.util.Locale;

/** The collective operations. In the order of {@code collectives.c}. */
public enum CollectiveKind {
  BARRIER,
  BCAST,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALLGATHER,
  ALLGATHERV,
  ALLTOALL,
  ALLTOALLV,
  ALLTOALLW,
  REDUCE,
  ALLREDUCE,
  REDUCE_SCATTER_BLOCK,
  REDUCE_SCATTER,
  SCAN,
  EXSCAN,
  NEIGHBOR_ALLGATHER,
  NEIGHBOR_ALLGATHERV,
  NEIGHBOR_ALLTOALL,
  NEIGHBOR_ALLTOALLV,
  NEIGHBOR_ALLTOALLW;

  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes the names.
  private final String[] names;

  CollectiveKind() {
    String lower = name().toLowerCase(Locale.ROOT);
    String blocking = "MPI_".concat(name().substring(0, 1)).concat(lower.substring(1));
    names = new String[] {blocking, "MPI_I".concat(lower), blocking.concat("_init")};
  }

  public String function(Form form) {
    return names[form.ordinal()];
  }

  /** How many items MPI may write at the start of data that has this count and no blocks. */
  long written(CommHandle comm, Span data, long count) {
    return switch (this) {
      case GATHER, ALLGATHER, ALLTOALL -> count * comm.peers;
      case EXSCAN -> comm.rank() == 0 ? 0 : count;
      default -> maySkipParts() ? data.count : count;
    };
  }

  /** Whether the result may keep some of its old items, as after a part that was shorter. */
  boolean mayKeepItems() {
    return this == GATHERV || this == SCATTERV || this == ALLTOALLV || maySkipParts();
  }

  /** Whether parts of the result may be left unwritten, as a missing neighbour's is. */
  boolean maySkipParts() {
    return compareTo(NEIGHBOR_ALLGATHER) >= 0;
  }
}
