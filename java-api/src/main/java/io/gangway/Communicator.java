package io.gangway;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.internal.collectives.CommCollectives;
import io.gangway.internal.collectives.Form;
import io.gangway.internal.collectives.Neighborhood;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.messages.UnreceivedMessages;
import io.gangway.internal.report.Ranks;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks and a private channel between them ({@code MPI_Comm}). Its operations are
 * grouped by chapter: {@link PointToPoint}, {@link BufferedSends}, {@link Collectives}, {@link
 * Reductions}, {@link SelfSizing}, {@link ObjectMessages}, {@link RecordMessages}, {@link
 * RowMessages}, {@link Constructors}, {@link Topologies}, {@link NeighborCollectives} and {@link
 * Processes}.
 */
public final class Communicator
    implements PointToPoint,
        BufferedSends,
        Collectives,
        Reductions,
        PersistentCollectives,
        PartitionedMessages,
        SelfSizing,
        ObjectMessages,
        RecordMessages,
        RowMessages,
        Constructors,
        Topologies,
        NeighborCollectives,
        Processes,
        AutoCloseable {

  /** Receives from whichever rank sends first ({@code MPI_ANY_SOURCE}). */
  public static final int ANY_SOURCE = Ranks.ANY_SOURCE;

  /** Receives a message with any tag ({@code MPI_ANY_TAG}). */
  public static final int ANY_TAG = Ranks.ANY_TAG;

  /**
   * A peer with which every exchange succeeds at once and moves nothing ({@code MPI_PROC_NULL}).
   */
  public static final int NO_RANK = Ranks.NO_RANK;

  /** What the root itself passes as the root on an inter-communicator ({@code MPI_ROOT}). */
  public static final int ROOT = Ranks.ROOT;

  final CommHandle comm;
  final CommCollectives blocking;
  final CommCollectives async;
  final CommCollectives persistent;

  /** The topology, once it has been needed. Guarded by the gate. */
  @Nullable Topology knownTopology;

  /** By form, once they have been needed. */
  final @Nullable Neighborhood[] neighborhoods = new Neighborhood[Form.values().length];

  private final Attributes attributes;

  Communicator(CommHandle comm) {
    this.comm = comm;
    this.blocking = new CommCollectives(Form.BLOCKING, comm);
    this.async = new CommCollectives(Form.ASYNC, comm);
    this.persistent = new CommCollectives(Form.PERSISTENT, comm);
    this.attributes = new Attributes(comm);
  }

  /** Makes a communicator of some of these ranks, or none on a rank that is left out. */
  Optional<Communicator> derive(Call call, LongToIntFunction maker) {
    return CommFactory.derive(call, comm, maker).map(Communicator::new);
  }

  /** Like {@link #derive}, for a function that leaves no rank out. */
  Communicator deriveForAll(Call call, LongToIntFunction maker) {
    return CommFactory.present(call, derive(call, maker));
  }

  /** Like {@link #deriveForAll}, for a function that is not collective over just these ranks. */
  Communicator extend(Call call, Provenance origin, LongToIntFunction maker) {
    return new Communicator(CommFactory.present(call, CommFactory.make(call, origin, comm, maker)));
  }

  /** This process's number, from 0 ({@code MPI_Comm_rank}). */
  public int rank() {
    return comm.rank();
  }

  /** The number of ranks ({@code MPI_Comm_size}). */
  public int size() {
    return comm.size();
  }

  /** The largest tag that the library allows, at least 32767 ({@code MPI_TAG_UB}). */
  public int maxTag() {
    return comm.maxTag();
  }

  /** The ranks on this process's side ({@code MPI_Comm_group}). */
  public Group group() {
    return new Group(comm.group(false));
  }

  /** Whether it joins two groups, and ranks address the other ({@code MPI_Comm_test_inter}). */
  public boolean isInter() {
    return comm.inter;
  }

  /** The number of ranks on an inter-communicator's other side ({@code MPI_Comm_remote_size}). */
  public int remoteSize() {
    comm.requireInter("MPI_Comm_remote_size");
    return comm.peers;
  }

  /** The ranks on an inter-communicator's other side ({@code MPI_Comm_remote_group}). */
  public Group remoteGroup() {
    return new Group(comm.group(true));
  }

  /** How alike two communicators are ({@code MPI_Comm_compare}). */
  public Similarity compare(Communicator other) {
    return comm.compare(other.comm);
  }

  /** The name on this rank, or an empty string ({@code MPI_Comm_get_name}). */
  public String name() {
    try (Call call = Call.open("MPI_Comm_get_name")) {
      return call.askText(
          "MPI_MAX_OBJECT_NAME", out -> CommunicatorCalls.name(comm.live(call), out));
    }
  }

  /**
   * Names it on this rank, for debuggers and the library's messages ({@code MPI_Comm_set_name}).
   */
  public void setName(String name) {
    try (Call call = Call.open("MPI_Comm_set_name")) {
      long text = name.isEmpty() ? call.text("") : call.name(name);
      call.check(CommunicatorCalls.setName(comm.live(call), text));
      Observation.observer().named(comm, name);
    }
  }

  /** The hints that the library is using ({@code MPI_Comm_get_info}). */
  public Map<String, String> hints() {
    try (Call call = Call.open("MPI_Comm_get_info")) {
      return Hints.fetch(call, out -> CommunicatorCalls.hints(comm.live(call), out));
    }
  }

  /** Gives the library hints, which it may ignore ({@code MPI_Comm_set_info}). Collective. */
  public void setHints(Map<String, String> hints) {
    try (Call call = Call.open("MPI_Comm_set_info")) {
      long info = Hints.neverNull(call, hints);
      long handle = call.use(comm);
      call.checkBlocking(() -> CommunicatorCalls.setHints(handle, info));
    }
  }

  /** The values kept on this communicator. {@link JobInfo} has MPI's predefined ones. */
  public Attributes attributes() {
    return attributes;
  }

  /**
   * Deletes the attributes and frees the communicator ({@code MPI_Comm_free}). It waits for no
   * other rank, and open requests still finish. A receive that only this rank could have answered
   * is cancelled. The world and self communicators cannot be closed.
   */
  @Override
  public void close() {
    comm.requireClosable("MPI_Comm_free");
    attributes.deleteAllThen(() -> UnreceivedMessages.close(comm));
  }

  @Override
  public String toString() {
    return comm.toString();
  }
}
