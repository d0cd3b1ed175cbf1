package io.gangway;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.GroupCalls;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Counters;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Outcomes;
import io.gangway.internal.job.Shutdown;
import io.gangway.internal.memory.Block;
import io.gangway.internal.messages.SendBuffer;
import io.gangway.internal.messages.UnreceivedMessages;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Notices;
import io.gangway.internal.trace.Channel;
import io.gangway.internal.tracing.Channels;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks and a private channel between them ({@code MPI_Comm}). Its operations are
 * grouped by chapter: {@link PointToPoint}, {@link BufferedSends}, {@link Collectives}, {@link
 * Reductions}, {@link SelfSizing}, {@link ObjectMessages}, {@link Constructors}, {@link
 * Topologies}, {@link NeighborCollectives} and {@link Processes}.
 */
public final class Communicator extends Handle
    implements PointToPoint,
        BufferedSends,
        Collectives,
        Reductions,
        PersistentCollectives,
        PartitionedMessages,
        SelfSizing,
        ObjectMessages,
        Constructors,
        Topologies,
        NeighborCollectives,
        Processes,
        AutoCloseable {
  // These are far from -1, which means any source in Open MPI and no rank in MPICH.

  /** Receives from whichever rank sends first ({@code MPI_ANY_SOURCE}). */
  public static final int ANY_SOURCE = -1_000_001;

  /** Receives a message with any tag ({@code MPI_ANY_TAG}). */
  public static final int ANY_TAG = -1_000_002;

  /**
   * A peer with which every exchange succeeds at once and moves nothing ({@code MPI_PROC_NULL}).
   */
  public static final int NO_RANK = -1_000_003;

  /** What the root itself passes as the root on an inter-communicator ({@code MPI_ROOT}). */
  public static final int ROOT = -1_000_004;

  private static int maxTag;

  private final int rank;
  private final int size;

  /** Whether ranks address another group than their own. */
  public final boolean inter;

  /** How many ranks can be addressed: the remote group's on an inter-communicator. */
  public final int peers;

  public final Provenance origin;

  /** Whether it may hold processes that came through a port or socket. Set once, by adopt. */
  public boolean connected;

  /** The session that it derives from, if any. Guarded by the gate. */
  public @Nullable Session session;

  /** How objects travel, or null until that is set or needed. */
  public volatile @Nullable Codec codec;

  /** The topology, once it has been needed. Guarded by the gate. */
  public @Nullable Topology knownTopology;

  /** What the trace and PERUSE know it as, once they do. Written under the gate. */
  public @Nullable Channel channel;

  private final Attributes attributes = new Attributes(this);
  private final @Nullable String predefinedName;
  private final boolean isWorld;

  /** Each peer's world rank, once one has been needed. */
  private int @Nullable [] worldRanks;

  private Communicator(Call call, long handle, Provenance origin, @Nullable String predefinedName) {
    this.handle = handle;
    this.origin = origin;
    this.predefinedName = predefinedName;
    this.isWorld = handle == Constants.COMM_WORLD;
    Block answer = call.out();
    call.check(CommunicatorCalls.returnErrors(handle));
    call.check(CommunicatorCalls.rank(handle, answer.address()));
    rank = answer.asInt();
    call.check(CommunicatorCalls.testInter(handle, answer.address()));
    inter = answer.asInt() != 0;
    call.check(CommunicatorCalls.size(handle, answer.address()));
    size = answer.asInt();
    if (inter) {
      call.check(CommunicatorCalls.remoteSize(handle, answer.address()));
    }
    peers = answer.asInt();
  }

  /** Wraps a communicator. Every one but the world and self passes through here, under the gate. */
  public static Communicator adopt(Call call, long handle, Provenance origin, @Nullable Communicator parent) {
    Communicator made = new Communicator(call, handle, origin, null);
    made.connected = origin.isConnected(made, parent);
    made.session = parent == null ? null : parent.session;
    // What was chosen for trusted ranks must not apply to strangers.
    if (parent != null && origin != Provenance.CONNECTED && made.connected == parent.connected) {
      made.codec = parent.codec;
    }
    Channels.created(made, parent);
    return made;
  }

  public static Communicator predefined(long handle, String name) {
    try (Call call = Call.open("MPI_Init_thread")) {
      if (handle == Constants.COMM_WORLD) {
        Block value = call.out();
        int key = Constants.number("MPI_TAG_UB");
        call.check(
            CommunicatorCalls.intAttribute(handle, key, value.address(), call.out().address()));
        maxTag = value.asInt();
      }
      Communicator made = new Communicator(call, handle, Provenance.PREDEFINED, name);
      if (!made.isWorld) {
        // As in C, this lets a library clean up at the start of MPI_Finalize.
        Shutdown.beforeFinish(made::deleteAttributesAtFinish);
      }
      return made;
    }
  }

  private void deleteAttributesAtFinish() {
    try {
      attributes.deleteAllThen(() -> {});
    } catch (RuntimeException e) {
      // The other ranks are waiting for this one to finish.
      Notices.print("deleting an attribute of " + this + " failed", e);
    }
  }

  /** This process's number, from 0 ({@code MPI_Comm_rank}). */
  public int rank() {
    return rank;
  }

  /** The number of ranks ({@code MPI_Comm_size}). */
  public int size() {
    return size;
  }

  /** The largest tag that the library allows, at least 32767 ({@code MPI_TAG_UB}). */
  public int maxTag() {
    return maxTag;
  }

  /** The ranks on this process's side ({@code MPI_Comm_group}). */
  public Group group() {
    try (Call call = Call.open("MPI_Comm_group")) {
      return Group.fetch(call, out -> GroupCalls.ofCommunicator(live(call), false, out));
    }
  }

  /** Whether it joins two groups, and ranks address the other ({@code MPI_Comm_test_inter}). */
  public boolean isInter() {
    return inter;
  }

  /** The number of ranks on an inter-communicator's other side ({@code MPI_Comm_remote_size}). */
  public int remoteSize() {
    requireInter("MPI_Comm_remote_size");
    return peers;
  }

  /** The ranks on an inter-communicator's other side ({@code MPI_Comm_remote_group}). */
  public Group remoteGroup() {
    try (Call call = Call.open("MPI_Comm_remote_group")) {
      requireInter(call.operation());
      return Group.fetch(call, out -> GroupCalls.ofCommunicator(live(call), true, out));
    }
  }

  /** How alike two communicators are ({@code MPI_Comm_compare}). */
  public Similarity compare(Communicator other) {
    try (Call call = Call.open("MPI_Comm_compare")) {
      Block result = call.out();
      call.check(CommunicatorCalls.compare(live(call), other.live(call), result.address()));
      return Similarity.ofCode(result.asInt());
    }
  }

  /** The name on this rank, or an empty string ({@code MPI_Comm_get_name}). */
  public String name() {
    try (Call call = Call.open("MPI_Comm_get_name")) {
      Block name = call.reserve(Constants.number("MPI_MAX_OBJECT_NAME") + 1);
      call.check(CommunicatorCalls.name(live(call), name.address()));
      return name.asText();
    }
  }

  /**
   * Names it on this rank, for debuggers and the library's messages ({@code MPI_Comm_set_name}).
   */
  public void setName(String name) {
    try (Call call = Call.open("MPI_Comm_set_name")) {
      long text =
          name.isEmpty()
              ? call.text("")
              : Hints.bounded(call, "the name", name, "MPI_MAX_OBJECT_NAME", ErrorClass.ARGUMENT);
      call.check(CommunicatorCalls.setName(live(call), text));
      Channels.named(this, name);
    }
  }

  /** The hints that the library is using ({@code MPI_Comm_get_info}). */
  public Map<String, String> hints() {
    try (Call call = Call.open("MPI_Comm_get_info")) {
      return Hints.fetch(call, out -> CommunicatorCalls.hints(live(call), out));
    }
  }

  /** Gives the library hints, which it may ignore ({@code MPI_Comm_set_info}). Collective. */
  public void setHints(Map<String, String> hints) {
    try (Call call = Call.open("MPI_Comm_set_info");
        Hints info = Hints.neverNull(call, hints)) {
      CommFactory.blocking(call, () -> CommunicatorCalls.setHints(handle, info.handle()), this);
    }
  }

  /** The values kept on this communicator. {@link JobInfo} has MPI's predefined ones. */
  public Attributes attributes() {
    return attributes;
  }

  /**
   * Deletes the attributes and frees the communicator ({@code MPI_Comm_free}). It waits for no
   * other rank, and open requests still finish. The world and self communicators cannot be closed.
   */
  @Override
  public void close() {
    requireClosable("MPI_Comm_free");
    attributes.deleteAllThen(
        () -> {
          UnreceivedMessages.beforeClosing(this);
          closeHandle("MPI_Comm_free");
        });
    SendBuffer.detachLater(this);
  }

  public void requireClosable(String operation) {
    if (predefinedName != null) {
      throw Errors.refuse(operation, ErrorClass.COMMUNICATOR, this + " cannot be closed");
    }
  }

  public void requireInter(String operation) {
    if (!inter) {
      throw Errors.refuse(
          operation, ErrorClass.COMMUNICATOR, this + " is not an inter-communicator");
    }
  }

  public void requireIntra(String operation) {
    if (inter) {
      throw Errors.refuse(
          operation,
          ErrorClass.COMMUNICATOR,
          "an inter-communicator cannot do this; merge() it first");
    }
  }

  /** Throws unless this is the rank of a peer. */
  public void requireRank(String operation, int peer) {
    if (peer < 0 || peer >= peers) {
      throw badRank(operation, ErrorClass.RANK, peer, "");
    }
  }

  /** The handle, if a message can be sent to this peer with this tag. */
  public long checkSend(String operation, int peer, int tag) {
    if ((peer < 0 || peer >= peers) && peer != NO_RANK) {
      throw badRank(operation, ErrorClass.RANK, peer, " or NO_RANK");
    }
    if (tag < 0 || tag > maxTag) {
      throw badTag(operation, tag, "");
    }
    return live(operation);
  }

  /** The handle, if a message can be received from this source with this tag. */
  public long checkReceive(String operation, int source, int tag) {
    if ((source < 0 || source >= peers) && source != ANY_SOURCE && source != NO_RANK) {
      throw badRank(operation, ErrorClass.RANK, source, ", ANY_SOURCE or NO_RANK");
    }
    if ((tag < 0 || tag > maxTag) && tag != ANY_TAG) {
      throw badTag(operation, tag, " or ANY_TAG");
    }
    return live(operation);
  }

  /** Whether this rank is the root, if that is a valid root. */
  public boolean isRoot(String operation, int root) {
    if ((root < 0 || root >= peers) && !(inter && (root == ROOT || root == NO_RANK))) {
      throw badRank(operation, ErrorClass.ROOT, root, inter ? ", ROOT or NO_RANK" : "");
    }
    return root == (inter ? ROOT : rank);
  }

  private MpiException badRank(String operation, ErrorClass kind, int given, String others) {
    return Errors.refuse(
        operation, kind, "there is no rank " + given + ": use 0 to " + (peers - 1) + others);
  }

  private static MpiException badTag(String operation, int given, String others) {
    return Errors.refuse(
        operation, ErrorClass.TAG, "there is no tag " + given + ": use 0 to " + maxTag + others);
  }

  /** The library's value for a rank that has been checked. */
  public static int nativeRank(int rank) {
    if (rank >= 0) {
      return rank;
    }
    return rank == ANY_SOURCE
        ? Constants.ANY_SOURCE
        : rank == ROOT ? Constants.ROOT : Constants.PROC_NULL;
  }

  public static int nativeTag(int tag) {
    return tag >= 0 ? tag : Constants.ANY_TAG;
  }

  public void countSent(int peer, long bytes) {
    Counters.sent(worldRank(peer), bytes);
  }

  public void countReceived(int peer, long bytes) {
    Counters.received(worldRank(peer), bytes);
  }

  /** Counts a message that has arrived in the data, and returns its status. */
  public Status received(long envelope, long bytes, Data data) {
    countReceived(Outcomes.source(envelope), bytes);
    return data.status(envelope, bytes);
  }

  /** A peer's rank in the world, or the world's size if it is from another job. Hold the gate. */
  public int worldRank(int peer) {
    if (isWorld) {
      return peer;
    }
    return (worldRanks != null ? worldRanks : translate())[peer];
  }

  private int[] translate() {
    int[] table = worldRanksOf(inter);
    worldRanks = table;
    return table;
  }

  /** What {@link #worldRank} gives, for every rank of the local or the remote group. */
  public int[] worldRanksOf(boolean remote) {
    try (Call call = Call.openAnytime("MPI_Group_translate_ranks")) {
      int count = remote ? peers : size;
      Block translated = call.reserve(count * Integer.BYTES);
      long ranks = call.ints(IntStream.range(0, count).toArray());
      call.check(CommunicatorCalls.worldRanks(handle, remote, count, ranks, translated.address()));
      int[] table = translated.asInts(count);
      Arrays.setAll(table, i -> table[i] == Constants.UNDEFINED ? Counters.peers() : table[i]);
      return table;
    }
  }

  @Override
  public ErrorClass errorClass() {
    return ErrorClass.COMMUNICATOR;
  }

  @Override
  public int freeHandle() {
    if (OpenRequests.size() > 0 || PersistentRequest.anyOpen() || Gate.isAnyoneAway()) {
      // A message may yet be counted, and the handle will be gone by then.
      worldRank(0);
    }
    return origin == Provenance.BORROWED ? 0 : CommunicatorCalls.free(handle);
  }

  @Override
  public String toString() {
    return predefinedName != null ? predefinedName : "the communicator of " + size + " ranks";
  }
}
