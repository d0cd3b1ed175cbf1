package io.gangway.internal.collectives;

import java.util.Locale;

/** The collective operations. In the order of {@code collectives.c}. */
public enum Collective {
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

  Collective() {
    String lower = name().toLowerCase(Locale.ROOT);
    String blocking = "MPI_".concat(name().substring(0, 1)).concat(lower.substring(1));
    names = new String[] {blocking, "MPI_I".concat(lower), blocking.concat("_init")};
  }

  /** The MPI function for this operation in that form. */
  public String function(Form form) {
    return names[form.ordinal()];
  }

  /** Whether parts of the result may be left unwritten, as a missing neighbour's is. */
  boolean maySkipParts() {
    return compareTo(NEIGHBOR_ALLGATHER) >= 0;
  }
}
