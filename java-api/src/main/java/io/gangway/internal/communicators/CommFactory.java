package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Ranks;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** Makes communicators from others. */
public final class CommFactory {
  private CommFactory() {}

  /** Makes a communicator of some of the parent's ranks, or none on a rank that is left out. */
  public static Optional<CommHandle> derive(Call call, CommHandle parent, LongToIntFunction maker) {
    call.use(parent);
    Observation.observer().collective(parent, Ranks.NO_RANK, 0);
    return make(call, Provenance.DERIVED, parent, maker);
  }

  /** Like {@link #derive}, for a function that leaves no rank out. */
  public static CommHandle deriveForAll(Call call, CommHandle parent, LongToIntFunction maker) {
    return present(call, derive(call, parent, maker));
  }

  /**
   * Runs a shim function that writes a new communicator, or the null one, to an address. It may run
   * outside the gate, so it must take its other handles from {@link Call#use}.
   */
  public static Optional<CommHandle> make(
      Call call, Provenance origin, @Nullable CommHandle parent, LongToIntFunction maker) {
    Block result = call.out();
    if (parent != null) {
      call.use(parent);
    }
    call.checkBlocking(() -> maker.applyAsInt(result.address()));
    return result.asLong() == Constants.COMM_NULL
        ? Optional.empty()
        : Optional.of(CommHandle.adopt(call, result.asLong(), origin, parent));
  }

  /** The result of a function that leaves no rank out. */
  public static CommHandle present(Call call, Optional<CommHandle> made) {
    return made.orElseThrow(
        () -> call.refuse(ErrorClass.COMMUNICATOR, "the library made no communicator"));
  }

  public static CommHandle duplicate(CommHandle comm) {
    try (Call call = Call.open("MPI_Comm_dup")) {
      return deriveForAll(call, comm, out -> CommunicatorCalls.duplicate(comm.handle, out));
    }
  }

  public static CommHandle duplicate(CommHandle comm, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Comm_dup_with_info")) {
      long info = Hints.neverNull(call, hints);
      return deriveForAll(
          call, comm, out -> CommunicatorCalls.duplicateWithHints(comm.handle, info, out));
    }
  }

  public static Optional<CommHandle> split(CommHandle comm, int color, int key) {
    try (Call call = Call.open("MPI_Comm_split")) {
      return derive(call, comm, out -> CommunicatorCalls.split(comm.handle, color, key, out));
    }
  }

  /** Splits by the type that the header defines under this name. */
  public static Optional<CommHandle> splitType(
      CommHandle comm, String type, int key, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Comm_split_type")) {
      long info = Hints.of(call, hints);
      int by = Constants.number(type);
      return derive(
          call, comm, out -> CommunicatorCalls.splitType(comm.handle, by, key, info, out));
    }
  }

  public static Optional<CommHandle> create(CommHandle comm, GroupHandle group) {
    try (Call call = Call.open("MPI_Comm_create")) {
      long members = useSubgroup(call, comm, group);
      return derive(call, comm, out -> CommunicatorCalls.create(comm.handle, members, out));
    }
  }

  public static Optional<CommHandle> createAmong(CommHandle comm, GroupHandle group, int tag) {
    try (Call call = Call.open("MPI_Comm_create_group")) {
      comm.requireIntra(call.operation());
      long handle = comm.checkSend(call.operation(), Ranks.NO_RANK, tag);
      long members = useSubgroup(call, comm, group);
      Observation.observer().creatingWith(group.rank().isEmpty() ? "" : tag);
      LongToIntFunction maker = out -> CommunicatorCalls.createAmong(handle, members, tag, out);
      return group.rank().isEmpty()
          ? Optional.empty()
          : make(call, Provenance.DERIVED, comm, maker);
    }
  }

  /** The group's handle, if every member is on this side of the communicator. */
  private static long useSubgroup(Call call, CommHandle comm, GroupHandle group) {
    try (GroupHandle whole = comm.group(false)) {
      int[] ranks = group.ranksIn(whole);
      for (int i = 0; i < ranks.length; i++) {
        if (ranks[i] == Ranks.NO_RANK) {
          throw call.refuse(ErrorClass.GROUP, "rank " + i + " of " + group + " is not in " + comm);
        }
      }
    }
    return call.use(group);
  }

  public static CommHandle createInter(
      CommHandle comm, int leader, CommHandle bridge, int remoteLeader, int tag) {
    try (Call call = Call.open("MPI_Intercomm_create")) {
      comm.requireIntra(call.operation());
      comm.requireRank(call.operation(), leader);
      long handle = comm.checkSend(call.operation(), leader, tag);
      boolean known = leader == comm.rank() || remoteLeader != Ranks.NO_RANK;
      long via = known ? useBridge(call, comm, bridge, remoteLeader) : handle;
      LongToIntFunction maker =
          out ->
              CommunicatorCalls.createInter(
                  handle, leader, via, known ? remoteLeader : 0, tag, out);
      return present(call, make(call, Provenance.ASSEMBLED, comm, maker));
    }
  }

  /** The bridge's handle, if it reaches a remote leader that is outside the local group. */
  private static long useBridge(Call call, CommHandle local, CommHandle bridge, int leader) {
    bridge.requireRank(call.operation(), leader);
    try (GroupHandle reached = bridge.group(bridge.inter);
        GroupHandle own = local.group(false)) {
      if (reached.translate(new int[] {leader}, own)[0] != Ranks.NO_RANK) {
        String who = "the remote leader, rank " + leader + " of the bridge,";
        throw call.refuse(
            ErrorClass.RANK, who + " is in the local group; the two groups must not overlap");
      }
    }
    return call.use(bridge);
  }

  public static CommHandle merge(CommHandle comm, boolean high) {
    try (Call call = Call.open("MPI_Intercomm_merge")) {
      comm.requireInter(call.operation());
      return deriveForAll(call, comm, out -> CommunicatorCalls.merge(comm.handle, high, out));
    }
  }
}
