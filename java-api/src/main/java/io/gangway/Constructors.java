package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import java.util.Map;
import java.util.Optional;

/**
 * A {@link Communicator}'s ways to make others from it. All are collective, unless they say
 * otherwise. Close what they return: libraries can hold only some thousands at once.
 */
public sealed interface Constructors permits Communicator {
  private CommHandle comm() {
    return ((Communicator) this).comm;
  }

  /** The same ranks and topology, with a channel of their own ({@code MPI_Comm_dup}). */
  default Communicator duplicate() {
    return withAttributes(new Communicator(CommFactory.duplicate(comm())));
  }

  /** A duplicate with these hints ({@code MPI_Comm_dup_with_info}). */
  default Communicator duplicate(Map<String, String> hints) {
    return withAttributes(new Communicator(CommFactory.duplicate(comm(), hints)));
  }

  /** Starts {@link #duplicate()} ({@code MPI_Comm_idup}). */
  default Duplication duplicateAsync() {
    return Duplication.start((Communicator) this, "MPI_Comm_idup", Map.of());
  }

  /**
   * Starts {@link #duplicate(Map)} ({@code MPI_Comm_idup_with_info}). A library older than MPI 4.0
   * ignores the hints.
   */
  default Duplication duplicateAsync(Map<String, String> hints) {
    return Duplication.start((Communicator) this, "MPI_Comm_idup_with_info", hints);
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
      throw Errors.refuse(
          "MPI_Comm_split",
          ErrorClass.ARGUMENT,
          "the colour is " + color + "; to be left out, call splitWithout()");
    }
    return part("MPI_Comm_split", CommFactory.split(comm(), color, key));
  }

  /** Takes part in a {@link #split} and joins no group ({@code MPI_UNDEFINED} as the colour). */
  default void splitWithout() {
    CommFactory.split(comm(), Constants.UNDEFINED, 0);
  }

  /** The ranks that can share memory with this one ({@code MPI_Comm_split_type}). */
  default Communicator splitShared() {
    return splitShared(comm().rank(), Map.of());
  }

  /** Like {@link #splitShared()}, ordered by key and then by rank ({@code MPI_Comm_split_type}). */
  default Communicator splitShared(int key, Map<String, String> hints) {
    return part(
        "MPI_Comm_split_type", CommFactory.splitType(comm(), "MPI_COMM_TYPE_SHARED", key, hints));
  }

  /**
   * Takes part in a split by memory or hardware, and joins no group ({@code MPI_Comm_split_type}
   * with {@code MPI_UNDEFINED}).
   */
  default void splitSharedWithout() {
    CommFactory.splitType(comm(), "MPI_UNDEFINED", 0, Map.of());
  }

  /**
   * The ranks that are bound to the same piece of hardware as this one, if there is one ({@code
   * MPI_Comm_split_type} with {@code MPI_COMM_TYPE_HW_GUIDED}). Needs {@link
   * Feature#HARDWARE_SPLITS}.
   *
   * @param resource {@code mpi_shared_memory}, or the library's name for a kind of hardware
   */
  default Optional<Communicator> splitByHardware(String resource, int key) {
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
    return CommFactory.create(comm(), group.group).map(Communicator::new);
  }

  /**
   * Like {@link #create}, but only the group's members need to call it ({@code
   * MPI_Comm_create_group}).
   *
   * @param tag tells such calls apart when threads make them at once
   */
  default Optional<Communicator> createAmong(Group group, int tag) {
    return CommFactory.createAmong(comm(), group.group, tag).map(Communicator::new);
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
    return new Communicator(
        CommFactory.createInter(comm(), leader, bridge.comm, remoteLeader, tag));
  }

  /**
   * One group of both sides of an inter-communicator ({@code MPI_Intercomm_merge}).
   *
   * @param high whether this side's ranks come last; the same on all ranks of a side
   */
  default Communicator merge(boolean high) {
    return new Communicator(CommFactory.merge(comm(), high));
  }

  /**
   * Gives a new duplicate its attributes, or frees it if a callback throws. Do not hold the gate.
   */
  private Communicator withAttributes(Communicator duplicate) {
    try {
      ((Communicator) this).attributes().copyTo(duplicate.attributes());
    } catch (RuntimeException e) {
      duplicate.close();
      throw e;
    }
    return duplicate;
  }

  private Optional<Communicator> splitHardware(String type, int key, Map<String, String> hints) {
    Vendor.load().require(Feature.HARDWARE_SPLITS, "MPI_Comm_split_type");
    comm().requireIntra("MPI_Comm_split_type");
    return CommFactory.splitType(comm(), type, key, hints).map(Communicator::new);
  }

  /** The outcome of a split for a rank that asked for a part. */
  private static Communicator part(String operation, Optional<CommHandle> made) {
    String reason = "no rank on the other side of the inter-communicator is in this rank's part";
    return new Communicator(
        made.orElseThrow(() -> Errors.refuse(operation, ErrorClass.COMMUNICATOR, reason)));
  }
}
