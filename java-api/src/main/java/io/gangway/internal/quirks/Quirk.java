package io.gangway.internal.quirks;

import static io.gangway.internal.quirks.Versions.ALL;
import static io.gangway.internal.quirks.Versions.INTEL;
import static io.gangway.internal.quirks.Versions.MPICH;
import static io.gangway.internal.quirks.Versions.MPICH_FAMILY;
import static io.gangway.internal.quirks.Versions.MVAPICH;
import static io.gangway.internal.quirks.Versions.MVAPICH2;
import static io.gangway.internal.quirks.Versions.OPEN_MPI;

/**
 * Where libraries go wrong, and what Gangway does about it. A cure that is cheap also covers
 * versions on which the fault was not seen. {@code gangway doctor} and docs/quirks.md print these.
 */
@SuppressWarnings("ImmutableEnumChecker") // Each learns once whether it applies.
public enum Quirk {
  FINALIZE_HANGS_AFTER_POLLS(
      "Over TCP, MPI_Finalize can hang if a rank still polls once another has begun it.",
      "Up to 1,024 ranks wait for each other through the name service before they finalize.",
      MPICH.before(4, 2).onUcx(),
      MPICH_FAMILY.before(4, 0).onUcx()),
  FREE_WITH_MESSAGES_FAILS(
      "A message left on a freed communicator goes to the next one, fails, or crashes.",
      "Unreceived messages are received before the communicator is freed.",
      MPICH_FAMILY),
  ANY_SOURCE_LOSES_ARRIVED_MESSAGES(
      "A receive from any source never ends if its short message came earlier through the network.",
      "A probe comes first, and the receive names the source of a message that is there.",
      MPICH.from(4, 3).onUcx(),
      MVAPICH.from(4, 0).onUcx()),
  LISTS_HIDE_PERSISTENT_FAILURES(
      "MPI_Testsome reports a persistent request that failed as a success.",
      "Persistent requests that can fail are tested singly, with MPI_Test.",
      MPICH_FAMILY.from(4, 1)),
  UCX_IS_MADE_FOR_ONE_THREAD(
      "Below MPI_THREAD_MULTIPLE, the UCX components make their workers for a single thread.",
      "Where a job may get them, the library starts at that level; failing that, one thread calls.",
      "https://github.com/open-mpi/ompi/pull/12577",
      OPEN_MPI.before(4, 1, 7),
      OPEN_MPI.from(5, 0).before(5, 0, 4)),
  OFFLOADED_COLLECTIVES_ARE_MADE_FOR_ONE_THREAD(
      "Below MPI_THREAD_MULTIPLE, hcoll and UCC are started for a single thread.",
      "Where a job may get them, the library starts at that level; failing that, one thread calls.",
      OPEN_MPI),
  RDMACM_REFUSES_THREADS(
      "Above MPI_THREAD_SINGLE, openib will not connect through rdmacm, as RoCE and iWARP must.",
      "A job on such a network is told to use the UCX layer, or that thread level.",
      OPEN_MPI.only(4)),
  REMAPPED_MEMORY_STAYS_REGISTERED(
      "The memory hooks leave out mmap, so a network card keeps pages that the heap has given up.",
      "Arrays are copied, not pinned, unless pinning is set to always.",
      OPEN_MPI.before(4, 0, 2)),
  UCX_KEEPS_OLD_MESSAGES(
      "On the UCX layer, a message left on a freed communicator goes to the next one.",
      "Unreceived messages are received before the communicator is freed.",
      OPEN_MPI),
  UCX_LOSES_ATTACHED_REGIONS(
      "The UCX component for windows searches past its list of attached regions, and crashes.",
      "Such a window refuses a second region.",
      OPEN_MPI.only(4)),
  LONG_MESSAGES_OVERRUN(
      "The layer ob1 writes a message that is too long past the end of its receive buffer.",
      "The overrun guard describes the buffer with a gap. On RDMA networks it is off unless asked.",
      OPEN_MPI),
  TRUNCATION_CRASHES(
      "A long message that does not fit its receive crashes the receiver, or hangs it.",
      "The overrun guard adds 2 GiB of spill room. On RDMA networks it is off unless asked.",
      MVAPICH2),
  TRUNCATION_GOES_UNREPORTED(
      "A message is cut short without an error if it is long and early, or its receive is empty.",
      "GANGWAY_OVERRUN_GUARD=on finds that, and about doubles the time of a long message.",
      INTEL),
  DISTRIBUTED_ARRAYS_MISPLACE(
      "A type from MPI_Type_create_darray can select the wrong items of several dimensions.",
      "The same type is built from vectors, one dimension at a time.",
      INTEL),
  TESTS_LEAVE_THE_NETWORK_OUT(
      "Testing a receive from the rank itself does not serve other ranks' accesses by network.",
      "Each burst of polls also probes the world.",
      INTEL),
  BUFFERED_SENDS_DO_NOT_RESTART(
      "From its second start on, a persistent buffered send can deliver its earlier data.",
      "Such a send is prepared anew for each start.",
      OPEN_MPI),
  PARTITIONS_DO_NOT_RESTART(
      "From its second start on, a polled send completes before its partitions are ready.",
      "A partitioned message is prepared anew for each start.",
      OPEN_MPI.only(5)),
  PARTITIONS_ARRIVE_EARLY(
      "Of the sender's partitions that make up one of the receiver's, only the first is checked.",
      "A partition counts as arrived only with the whole message.",
      OPEN_MPI),
  LONG_ALL_GATHER_HANGS(
      "MPI_Allgatherv_c never ends once a block passes an int.",
      "Such a call is made as on a library without large counts.",
      MPICH.from(4, 0).before(4, 1)),
  LONE_ALL_GATHER_MISPLACES(
      "MPICH 4.0's MPI_Allgatherv ignores the displacement if there is only one rank.",
      "A gather takes its place.",
      ALL),
  ALL_TO_ALL_IN_PLACE_HANGS(
      "In a non-blocking all-to-all in place, a rank with nothing to exchange skips a tag.",
      "The data is sent from a copy.",
      OPEN_MPI),
  ALL_TO_ALL_IN_PLACE_CRASHES(
      "MPI_Alltoallv in place takes the last rank's block for the last in memory, and crashes.",
      "The data is sent from a copy.",
      MVAPICH2),
  ALL_TO_ALL_IGNORES_LAYOUTS(
      "MPI_Alltoall reads with the receiving type, and in place overruns its own copy of gaps.",
      "Both sides are passed as bytes without gaps.",
      MVAPICH2),
  TYPED_ALL_TO_ALL_IN_PLACE_FAILS(
      "MPICH 4.0's MPI_Ialltoallw in place sizes messages by the wrong rank's type.",
      "The data is sent from a copy.",
      ALL),
  PERSISTENT_COPIES_GO_STALE(
      "A persistent gather, scatter or all-gather can move stale data at later starts.",
      "The form with a count for each rank takes its place.",
      MPICH.only(4),
      MVAPICH.only(4),
      INTEL),
  REDUCE_IN_PLACE_CRASHES(
      "A long MPI_Reduce in place can crash unless the root is rank 0.",
      "The data is sent from a copy.",
      MPICH.only(4),
      MVAPICH.only(4)),
  OPEN_DUPLICATES_MIX_UP_COLLECTIVES(
      "The steps of MPI_Comm_idup are matched with other non-blocking collectives, and hang.",
      "Those, and all that is made from the communicator, first wait for the duplicate.",
      "https://github.com/open-mpi/ompi/issues/2025",
      OPEN_MPI),
  OPEN_DUPLICATES_ARE_SLOW(
      "With more ranks than cores, MPI_Comm_idup can take a hundred times as long as MPI_Comm_dup.",
      "Polled ranks meet, and then call MPI_Comm_dup, which yields by itself.",
      OPEN_MPI),
  GRAPH_FROM_EDGES_FAILS(
      "In MPI_Dist_graph_create, a rank that names one of its own edges waits for ever.",
      "The ranks exchange their edges, and call MPI_Dist_graph_create_adjacent.",
      MVAPICH.only(4)),
  HARDWARE_HAS_OWN_SPLIT_TYPES(
      "Open MPI 4 splits by hardware only through types of its own, such as OMPI_COMM_TYPE_CORE.",
      "A split by one of those kinds of hardware uses its type.",
      OPEN_MPI.only(4)),
  TRANSLATING_RANKS_SEARCHES(
      "MPI_Group_translate_ranks walks through the other group for each rank.",
      "Each rank is read from the group's record, confirmed in one step, and remembered.",
      OPEN_MPI),
  FREEING_DELAYS_ANSWERS(
      "MPI_Test takes 7 to 40 ns longer than MPI_Request_get_status to report a short message.",
      "A blocking receive only looks at its request, and the next one frees it.",
      OPEN_MPI,
      MVAPICH.from(4, 0)),
  LOOKS_HIDE_FAILURES(
      "MPI_Request_get_status reports a receive that failed as a success.",
      "Only a receive under the overrun guard, whose size tells, leaves its request to the next.",
      OPEN_MPI),
  LOOK_UP_CRASHES_UNDER_SRUN(
      "Slurm's refusal of an unpublished name is taken for a success, and the process crashes.",
      "Looking up a name is refused under srun.",
      MPICH_FAMILY.from(4, 1)),
  INITS_DO_NOT_MIX(
      "A job hangs if only some ranks call MPI_Init_thread, or only some have binding off.",
      "Gangway calls MPI_Init with binding on, as C programs do, and then undoes the binding.",
      MVAPICH2),
  PORTS_NEED_A_SETTING(
      "Without MV2_SUPPORT_DPM=1, spawning and connecting fail on the root and hang the others.",
      "They are refused on every rank, and the error names the setting.",
      MVAPICH2),
  ACCESS_REQUESTS_NEED_A_FLUSH(
      "The request of a one-sided access does not complete until the window is synchronised.",
      "MPI_Win_flush_local follows each such access.",
      MVAPICH2),
  PORT_NAMES_ARE_SHORT(
      "A port's name must fit in MPI_MAX_PORT_NAME bytes.", "Longer names are refused.", OPEN_MPI),
  ACCESSES_WITH_GAPS_FINISH_EARLY(
      "The request of a put or get with gaps is complete before the data has moved.",
      "Such an access is made without a request, and flushed.",
      MPICH_FAMILY.onUcx()),
  ACCESS_REQUESTS_CRASH(
      "Once a persistent collective has been freed, completing an access's request can crash.",
      "Every access is made without a request, and flushed, which needs a lock.",
      INTEL),
  UNALIGNED_WINDOWS_SHIFT(
      "Accesses land early unless a window's address is a multiple of 16.",
      "Allocated windows are padded, and unaligned memory is refused.",
      MPICH_FAMILY.from(3, 0).before(5, 0).onUcx()),
  FULL_SHARED_MEMORY_CRASHES(
      "A window that outgrows /dev/shm is made all the same, and touching it raises SIGBUS.",
      "The ranks of a host add up their sizes first, and such a window is refused.",
      MPICH_FAMILY),
  FULL_SHARED_MEMORY_HANGS(
      "If a window on one host outgrows /dev/shm, one rank fails and the others wait for ever.",
      "The ranks add up their sizes first, and such a window is refused.",
      OPEN_MPI),
  OWN_LONG_SWAP_CRASHES(
      "Open MPI 4's rdma component crashes on an 8-byte compare-and-swap over vader.",
      "A rank swaps its own memory itself, and refuses other ranks of an allocated window.",
      "https://github.com/open-mpi/ompi/issues/7967",
      OPEN_MPI),
  WINDOWS_CAN_LACK_A_TRANSPORT(
      "Open MPI 4 needs pt2pt for one rank's own memory and for TCP, and Debian turns it off.",
      "The error names the setting that turns it on.",
      OPEN_MPI),
  COLON_NAMES_A_FILE_SYSTEM(
      "Whatever stands before a colon in a file's name is taken for a file system.",
      "Such a name gets the prefix ufs:.",
      MPICH_FAMILY),
  LONG_FILE_NAMES_OVERRUN(
      "A file's name and .locktest.RANK are joined in 256 bytes on the stack.",
      "Names that would not fit are refused.",
      "https://github.com/open-mpi/ompi/issues/13565",
      OPEN_MPI),
  ASYNC_FILE_COLLECTIVES_ARE_INDEPENDENT(
      "Non-blocking collective file accesses are really independent ones, with their faults.",
      "A thread makes a blocking independent access instead.",
      OPEN_MPI),
  SPLIT_FILE_COLLECTIVES_FAIL(
      "A split read that meets the end of the file hangs, and a failed write breaks later syncs.",
      "A blocking access takes its place.",
      OPEN_MPI),
  SHARED_POINTER_STEPS_WRAP(
      "OMPIO moves a file's shared pointer by an int, which is wrong for 2 GiB or more in one call.",
      "One rank's access is made in pieces. After such an ordered one, the pointer must be set anew.",
      OPEN_MPI),
  READ_AND_RESET_FAILS(
      "MPI_T_pvar_readreset always fails, even for atomic variables.",
      "The variable is read and then reset.",
      OPEN_MPI),
  WRITES_BEFORE_INIT_FAIL(
      "Most control variables take no write, and are read once from the environment.",
      "The settings of a profile or a builder are put in the environment.",
      OPEN_MPI),
  TEXT_WRITES_ARE_LOST(
      "MPI_T writes and reads only a copy of a control variable that holds text.",
      "A write is refused, and the error names the environment variable.",
      MVAPICH2),
  TEXT_IS_READ_FROM_THE_ENVIRONMENT(
      "A write to a control variable that holds text changes only the copy that MPI_T reads back.",
      "A rules file's name is put in the environment. Other such settings are reported as not taken.",
      MPICH,
      MVAPICH),
  PSM2_VARIABLES_CRASH(
      "Open MPI 4 calls into PSM2 for its performance variables, even if PSM2 never started.",
      "They are refused unless the cm layer is in use.",
      OPEN_MPI),
  RDMA_VARIABLES_CRASH(
      "The osc_rdma performance variables claim to be writable, but a write crashes.",
      "Writes are refused.",
      OPEN_MPI),
  FT_VERBOSE_HAS_NO_STORAGE(
      "Open MPI 5.0 keeps mpi_ft_verbose in the stack frame of a function that has returned.",
      "Reads and writes are refused.",
      OPEN_MPI);

  public final String reason;
  public final String cure;

  /** The address of the report to the library's authors; empty if none is known. */
  public final String report;

  final Versions[] libraries;

  /** Written before the loaded library is published. */
  private boolean applies;

  Quirk(String reason, String cure, Versions... libraries) {
    this(reason, cure, "", libraries);
  }

  Quirk(String reason, String cure, String report, Versions... libraries) {
    this.reason = reason;
    this.cure = cure;
    this.report = report;
    this.libraries = libraries;
  }

  static void learn(Vendor loaded) {
    for (Quirk quirk : values()) {
      quirk.applies = quirk.affects(loaded);
    }
  }

  /** Whether the library needs the cure. Ask only once it is loaded. */
  public boolean applies() {
    return applies;
  }

  boolean affects(Vendor vendor) {
    for (Versions versions : libraries) {
      if (versions.include(vendor)) {
        return true;
      }
    }
    return false;
  }
}
