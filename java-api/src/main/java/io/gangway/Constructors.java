package io.gangway;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Communicator}'s ways to make others from it. All are collective, unless they say
 * otherwise. Close what they return: libraries can hold only some thousands at once.
 */
public sealed interface Constructors permits Communicator {
  private Communicator self() {
    return (Communicator) this;
  }

  /** The same ranks and topology, with a channel of their own ({@code MPI_Comm_dup}). */
  default Communicator duplicate() {
    return duplicate("MPI_Comm_dup", null);
  }

  /** A duplicate with these hints ({@code MPI_Comm_dup_with_info}). */
  default Communicator duplicate(Map<String, String> hints) {
    return duplicate("MPI_Comm_dup_with_info", Objects.requireNonNull(hints));
  }

  /** Starts {@link #duplicate()} ({@code MPI_Comm_idup}). */
  default Duplication duplicateAsync() {
    return Duplication.start(self(), "MPI_Comm_idup", Map.of());
  }

  /**
   * Starts {@link #duplicate(Map)} ({@code MPI_Comm_idup_with_info}). A library older than MPI 4.0
   * ignores the hints.
   */
  default Duplication duplicateAsync(Map<String, String> hints) {
    return Duplication.start(self(), "MPI_Comm_idup_with_info", hints);
  }

  /**
   * The ranks that pass the same colour, ordered by key and then by rank ({@code MPI_Comm_split}).
   * On an inter-communicator, this throws after the split if nobody on the other side has the
   * colour.
   *
   * @param color any number from 0; a rank that wants no part calls {@link #splitWithout}
   */
  default Communicator split(int color, int key) {
    if (color < 0) {
      String reason = "the colour is " + color + "; to be left out, call splitWithout()";
      throw new MpiException("MPI_Comm_split", ErrorClass.ARGUMENT, reason);
    }
    return part("MPI_Comm_split", splitBy(color, key));
  }

  /** Takes part in a {@link #split} and joins no group ({@code MPI_UNDEFINED} as the colour). */
  default void splitWithout() {
    splitBy(Constants.UNDEFINED, 0);
  }

  /** The ranks that can share memory with this one ({@code MPI_Comm_split_type}). */
  default Communicator splitShared() {
    return splitShared(self().rank(), Map.of());
  }

  /** Like {@link #splitShared()}, ordered by key and then by rank ({@code MPI_Comm_split_type}). */
  default Communicator splitShared(int key, Map<String, String> hints) {
    int shared = Constants.number("MPI_COMM_TYPE_SHARED");
    return part("MPI_Comm_split_type", splitByType(shared, key, hints));
  }

  /**
   * Takes part in a split by memory or hardware, and joins no group ({@code MPI_Comm_split_type}
   * with {@code MPI_UNDEFINED}).
   */
  default void splitSharedWithout() {
    splitByType(Constants.UNDEFINED, 0, Map.of());
  }

  /**
   * The ranks that are bound to the same piece of hardware as this one, if there is one ({@code
   * MPI_Comm_split_type} with {@code MPI_COMM_TYPE_HW_GUIDED}). Needs {@link
   * Feature#HARDWARE_SPLITS}, or Open MPI 4.
   *
   * @param resource {@code mpi_shared_memory}, or the library's name for a kind of hardware, such
   *     as {@code core}, {@code socket} or {@code numanode}
   */
  default Optional<Communicator> splitByHardware(String resource, int key) {
    // In the order of Open MPI's numbers for them.
    int ownType =
        List.of(
                "mpi_shared_memory",
                "hwthread",
                "core",
                "l1cache",
                "l2cache",
                "l3cache",
                "socket",
                "numanode")
            .indexOf(resource);
    if (ownType >= 0 && Quirk.HARDWARE_HAS_OWN_SPLIT_TYPES.applies()) {
      self().comm.requireIntra("MPI_Comm_split_type");
      return splitByType(ownType, key, Map.of());
    }
    return splitHardware("MPI_COMM_TYPE_HW_GUIDED", key, Map.of("mpi_hw_resource_type", resource));
  }

  /**
   * Splits at the highest level of hardware that gives smaller parts, if there is one ({@code
   * MPI_Comm_split_type} with {@code MPI_COMM_TYPE_HW_UNGUIDED}). Needs {@link
   * Feature#HARDWARE_SPLITS}.
   */
  default Optional<Communicator> splitByHardware(int key) {
    return splitHardware("MPI_COMM_TYPE_HW_UNGUIDED", key, Map.of());
  }

  /**
   * A communicator for the group's members, and nothing for the other ranks ({@code
   * MPI_Comm_create}). Ranks may pass different groups, if those do not overlap.
   */
  default Optional<Communicator> create(Group group) {
    try (Call call = Call.open("MPI_Comm_create")) {
      long members = useSubgroup(call, group);
      return self().derive(call, out -> CommunicatorCalls.create(self().comm.handle, members, out));
    }
  }

  /**
   * Like {@link #create}, but only the group's members need to call it ({@code
   * MPI_Comm_create_group}).
   *
   * @param tag tells such calls apart when threads make them at once
   */
  default Optional<Communicator> createAmong(Group group, int tag) {
    try (Call call = Call.open("MPI_Comm_create_group")) {
      CommHandle comm = self().comm;
      comm.requireIntra(call.operation());
      long handle = comm.checkSend(call.operation(), Ranks.NO_RANK, tag);
      long members = useSubgroup(call, group);
      Observation.observer().creatingWith(group.rank().isEmpty() ? "" : tag);
      LongToIntFunction maker = out -> CommunicatorCalls.createAmong(handle, members, tag, out);
      return group.rank().isEmpty()
          ? Optional.empty()
          : CommFactory.make(call, Provenance.DERIVED, comm, maker).map(Communicator::new);
    }
  }

  /**
   * Joins this communicator's ranks with another's, which make the same call ({@code
   * MPI_Intercomm_create}).
   *
   * @param leader the rank here that speaks for this side
   * @param bridge a communicator through which the two leaders reach each other
   * @param remoteLeader the other leader's rank in the bridge. Ranks other than the leader may pass
   *     {@link Communicator#NO_RANK}, and their bridge is then ignored
   * @param tag a tag that no open message between the leaders on the bridge has
   */
  default Communicator createInter(int leader, Communicator bridge, int remoteLeader, int tag) {
    try (Call call = Call.open("MPI_Intercomm_create")) {
      CommHandle comm = self().comm;
      comm.requireIntra(call.operation());
      comm.requireRank(call.operation(), leader);
      long handle = comm.checkSend(call.operation(), leader, tag);
      boolean known = leader == comm.rank() || remoteLeader != Ranks.NO_RANK;
      long via = known ? useBridge(call, bridge.comm, remoteLeader) : handle;
      int other = known ? remoteLeader : 0;
      LongToIntFunction maker =
          out -> CommunicatorCalls.createInter(handle, leader, via, other, tag, out);
      return self().extend(call, Provenance.ASSEMBLED, maker);
    }
  }

  /**
   * One group of both sides of an inter-communicator ({@code MPI_Intercomm_merge}).
   *
   * @param high whether this side's ranks come last; the same on all ranks of a side
   */
  default Communicator merge(boolean high) {
    try (Call call = Call.open("MPI_Intercomm_merge")) {
      self().comm.requireInter(call.operation());
      long comm = self().comm.handle;
      return self().deriveForAll(call, out -> CommunicatorCalls.merge(comm, high, out));
    }
  }

  private Communicator duplicate(String operation, @Nullable Map<String, String> hints) {
    Communicator duplicate;
    try (Call call = Call.open(operation)) {
      duplicate = new Communicator(CommFactory.duplicate(call, self().comm, hints));
    }
    // The keys' callbacks may not run under the gate.
    self().attributes().copyTo(duplicate.attributes(), duplicate::close);
    return duplicate;
  }

  private Optional<Communicator> splitBy(int color, int key) {
    try (Call call = Call.open("MPI_Comm_split")) {
      long comm = self().comm.handle;
      return self().derive(call, out -> CommunicatorCalls.split(comm, color, key, out));
    }
  }

  private Optional<Communicator> splitByType(int by, int key, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Comm_split_type")) {
      long comm = self().comm.handle;
      long info = Hints.of(call, hints);
      return self().derive(call, out -> CommunicatorCalls.splitType(comm, by, key, info, out));
    }
  }

  private Optional<Communicator> splitHardware(String type, int key, Map<String, String> hints) {
    Vendor.load().require(Feature.HARDWARE_SPLITS, "MPI_Comm_split_type");
    self().comm.requireIntra("MPI_Comm_split_type");
    return splitByType(Constants.number(type), key, hints);
  }

  /** The outcome of a split for a rank that asked for a part. */
  private static Communicator part(String operation, Optional<Communicator> made) {
    String reason = "no rank on the other side of the inter-communicator is in this rank's part";
    return made.orElseThrow(() -> new MpiException(operation, ErrorClass.COMMUNICATOR, reason));
  }

  /** The group's handle, if every member is on this side of the communicator. */
  private long useSubgroup(Call call, Group group) {
    try (Group whole = self().group()) {
      int stray = Arrays.stream(group.ranksIn(whole)).boxed().toList().indexOf(Ranks.NO_RANK);
      if (stray >= 0) {
        throw call.refuse(
            ErrorClass.GROUP, "rank " + stray + " of " + group + " is not in " + this);
      }
    }
    return call.use(group.group);
  }

  /** The bridge's handle, if it reaches a remote leader that is outside the local group. */
  private long useBridge(Call call, CommHandle bridge, int leader) {
    bridge.requireRank(call.operation(), leader);
    try (GroupHandle reached = bridge.group(bridge.inter);
        Group own = self().group()) {
      if (reached.translate(new int[] {leader}, own.group)[0] != Ranks.NO_RANK) {
        String who = "the remote leader, rank " + leader + " of the bridge,";
        throw call.refuse(
            ErrorClass.RANK, who + " is in the local group; the two groups must not overlap");
      }
    }
    return call.use(bridge);
  }
}
