package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the calls that make communicators share. */
public final class CommFactory {
  private CommFactory() {}

  /**
   * Runs a shim function that may wait for other ranks, and keeps what it uses from being freed.
   */
  public static void blocking(Call call, IntSupplier function, Handle... used) {
    for (Handle one : used) {
      one.live(call);
    }
    Arrays.stream(used).forEach(Handle::retain);
    try {
      call.checkBlocking(function);
    } finally {
      Arrays.stream(used).forEach(Handle::release);
    }
  }

  /** Makes a communicator of some of the parent's ranks, or none on a rank that is left out. */
  public static Optional<CommHandle> derive(
      Call call, CommHandle parent, LongToIntFunction constructor, Handle... others) {
    return make(call, Provenance.DERIVED, parent, constructor, others);
  }

  /** Runs a shim function that writes a new communicator, or the null one, to an address. */
  public static Optional<CommHandle> make(
      Call call,
      Provenance origin,
      @Nullable CommHandle parent,
      LongToIntFunction constructor,
      Handle... others) {
    Block result = call.out();
    Handle[] used =
        Stream.concat(Stream.<Handle>ofNullable(parent), Arrays.stream(others))
            .toArray(Handle[]::new);
    Arrays.stream(used).forEach(one -> one.live(call));
    if (parent != null
        && origin == Provenance.DERIVED
        && !call.operation().equals("MPI_Comm_create_group")) {
      Observation.observer().collective(parent, Ranks.NO_RANK, 0);
    }
    blocking(call, () -> constructor.applyAsInt(result.address()), used);
    long made = result.asLong();
    return made == Constants.COMM_NULL
        ? Optional.empty()
        : Optional.of(CommHandle.adopt(call, made, origin, parent));
  }

  /** Like {@link #derive}, for a constructor that leaves no rank out. */
  public static CommHandle deriveForAll(
      Call call, CommHandle parent, LongToIntFunction constructor) {
    return present(call, derive(call, parent, constructor));
  }

  /** The result of a constructor that leaves no rank out. */
  public static CommHandle present(Call call, Optional<CommHandle> made) {
    return made.orElseThrow(
        () -> call.refuse(ErrorClass.COMMUNICATOR, "the library made no communicator"));
  }

  public static Optional<CommHandle> split(CommHandle comm, int color, int key) {
    try (Call call = Call.open("MPI_Comm_split")) {
      return derive(call, comm, out -> CommunicatorCalls.split(comm.handle, color, key, out));
    }
  }

  /** Splits by the type that the header defines under this name. */
  public static Optional<CommHandle> splitType(
      CommHandle comm, String type, int key, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Comm_split_type");
        Hints info = Hints.of(call, hints)) {
      int code = Constants.number(type);
      return derive(
          call,
          comm,
          out -> CommunicatorCalls.splitType(comm.handle, code, key, info.handle(), out));
    }
  }

  /** The outcome of a split for a rank that asked for a part. */
  public static CommHandle part(String operation, Optional<CommHandle> made) {
    return made.orElseThrow(
        () ->
            Errors.refuse(
                operation,
                ErrorClass.COMMUNICATOR,
                "no rank on the other side of the inter-communicator is in this rank's part"));
  }

  /** Throws unless every member of the group is on this side of the communicator. */
  public static void requireSubgroup(Call call, CommHandle comm, GroupHandle group) {
    try (GroupHandle whole = comm.group(false)) {
      int[] ranks = group.ranksIn(whole);
      for (int i = 0; i < ranks.length; i++) {
        if (ranks[i] == Ranks.NO_RANK) {
          throw call.refuse(ErrorClass.GROUP, "rank " + i + " of " + group + " is not in " + comm);
        }
      }
    }
  }

  /** Throws unless the bridge reaches a remote leader that is outside the local group. */
  public static void requireRemoteLeader(
      Call call, CommHandle local, CommHandle bridge, int leader) {
    bridge.requireRank(call.operation(), leader);
    try (GroupHandle reached = bridge.group(bridge.inter);
        GroupHandle own = local.group(false)) {
      if (reached.translate(new int[] {leader}, own)[0] != Ranks.NO_RANK) {
        throw call.refuse(
            ErrorClass.RANK,
            "the remote leader, rank "
                + leader
                + " of the bridge, is in the local group; the two groups must not overlap");
      }
    }
  }
}
