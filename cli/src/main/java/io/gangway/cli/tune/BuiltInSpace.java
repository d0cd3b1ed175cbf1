package io.gangway.cli.tune;

import io.gangway.internal.tuning.Line;
import io.gangway.internal.tuning.TrialProtocol;
import java.util.List;
import java.util.stream.Stream;

/**
 * What is worth trying on each library, likeliest first, since a short budget ends the list early.
 * A line whose variables the job's library lacks or does not use costs no run.
 */
final class BuiltInSpace {
  private static final String OPEN_MPI_4 =
      """
      btl_vader_eager_limit = 32768 | 131072 & btl_vader_max_send_size = 32768 | 131072
      btl_vader_single_copy_mechanism = none
      """;

  private static final String OPEN_MPI_5 =
      """
      btl_sm_eager_limit = 32768 | 131072 & btl_sm_max_send_size = 32768 | 131072
      smsc = ^cma
      """;

  /** Open MPI ignores a forced algorithm unless its dynamic rules are on. */
  private static final String OPEN_MPI =
      """
      btl_tcp_eager_limit = 524288 & btl_tcp_max_send_size = 524288
      env.UCX_RNDV_THRESH = 32768 | 262144
      mpi_yield_when_idle = true | false
      coll_tuned_use_dynamic_rules = true \
        & coll_tuned_allreduce_algorithm = recursive_doubling | ring | rabenseifner
      coll_tuned_use_dynamic_rules = true \
        & coll_tuned_bcast_algorithm = binomial | scatter_allgather
      coll_tuned_use_dynamic_rules = true \
        & coll_tuned_alltoall_algorithm = pairwise | modified_bruck
      """;

  /** MPICH 5.0 overruns its heap if a shared-memory cell is larger than its pack buffer. */
  private static final String CELLS =
      """
      MPIR_CVAR_CH4_%s_CELL_SIZE = 32768 | 131072 \
        & MPIR_CVAR_CH4_PACK_BUFFER_SIZE = 32768 | 131072 \
        & MPIR_CVAR_CH4_IPC_CMA_P2P_THRESHOLD = 32768 | 131072
      """;

  private static final String MPICH_CELLS = CELLS.formatted("SHM_POSIX_IQUEUE");
  private static final String MVAPICH_CELLS = CELLS.formatted("MVP_SHM_POSIX");

  /** The network device has its own collectives, which ignore a forced algorithm. */
  private static final String MPICH_FAMILY =
      """
      env.UCX_RNDV_THRESH = 32768 | 262144
      MPIR_CVAR_CH4_CMA_ENABLE = 0
      MPIR_CVAR_ALLREDUCE_DEVICE_COLLECTIVE = 0 \
        & MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM = recursive_doubling | reduce_scatter_allgather
      MPIR_CVAR_BCAST_DEVICE_COLLECTIVE = 0 \
        & MPIR_CVAR_BCAST_INTRA_ALGORITHM = binomial | scatter_ring_allgather
      MPIR_CVAR_ALLTOALL_DEVICE_COLLECTIVE = 0 \
        & MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM = pairwise | brucks
      """;

  /** An eager message must fit the queue in shared memory, and a buffer on the network. */
  private static final String MVAPICH2 =
      """
      MV2_SMP_EAGERSIZE = 131072 | 524288 & MV2_SMP_QUEUE_LENGTH = 524288 | 2097152
      MV2_SMP_USE_CMA = 0
      MV2_IBA_EAGER_THRESHOLD = 65536 | 131072 & MV2_VBUF_TOTAL_SIZE = 65536 | 131072
      MV2_RNDV_PROTOCOL = RPUT | RGET
      MV2_USE_SHMEM_COLL = 0
      """;

  private BuiltInSpace() {}

  /** Returns the candidates for a library, given its name and version. */
  static List<Candidate> of(String library) {
    if (library.startsWith("Open MPI")) {
      return parse(library.startsWith("Open MPI 4") ? OPEN_MPI_4 : OPEN_MPI_5, OPEN_MPI);
    }
    if (library.startsWith("MVAPICH2")) {
      return parse(MVAPICH2);
    }
    return parse(library.startsWith("MVAPICH") ? MVAPICH_CELLS : MPICH_CELLS, MPICH_FAMILY);
  }

  /** Returns every library's candidates, for the first run, which tells the library. */
  static List<Candidate> all() {
    return parse(
        OPEN_MPI_4, OPEN_MPI_5, OPEN_MPI, MPICH_CELLS, MVAPICH_CELLS, MPICH_FAMILY, MVAPICH2);
  }

  private static List<Candidate> parse(String... parts) {
    return Space.parse(
        Stream.of(parts).flatMap(p -> Line.split(p, TrialProtocol.BUILT_IN).stream()).toList());
  }
}
