package io.gangway;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.GroupCalls;
import io.gangway.internal.Call;
import io.gangway.internal.Counters;
import io.gangway.internal.Errors;
import io.gangway.internal.memory.Block;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks and a private channel between them ({@code MPI_Comm}). Its operations are
 * grouped by chapter: {@link PointToPoint}, {@link Collectives} and {@link Reductions}.
 */
public final class Communicator extends Handle
    implements PointToPoint,
        Collectives,
        Reductions,
        PersistentCollectives,
        PartitionedMessages,
        SelfSizing,
        ObjectMessages,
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
  final boolean inter;

  /** How many ranks can be addressed: the remote group's on an inter-communicator. */
  final int peers;

  private final @Nullable String predefinedName;
  private final boolean isWorld;

  /** Each peer's world rank, once one has been needed. */
  private int @Nullable [] worldRanks;

  private Communicator(Call call, long handle, @Nullable String predefinedName) {
    this.handle = handle;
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

  /** Wraps a communicator that the library has just made. */
  static Communicator adopt(Call call, long handle) {
    return new Communicator(call, handle, null);
  }

  static Communicator predefined(long handle, String name) {
    try (Call call = Call.open("MPI_Init_thread")) {
      if (handle == Constants.COMM_WORLD) {
        Block value = call.out();
        int key = Constants.number("MPI_TAG_UB");
        call.check(
            CommunicatorCalls.intAttribute(handle, key, value.address(), call.out().address()));
        maxTag = value.asInt();
      }
      return new Communicator(call, handle, name);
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

  /** The same ranks with a channel of their own ({@code MPI_Comm_dup}). Collective. */
  public Communicator duplicate() {
    return derive("MPI_Comm_dup", CommunicatorCalls::duplicate).orElseThrow();
  }

  /**
   * The ranks that pass the same colour, ordered by key and then by rank ({@code MPI_Comm_split}).
   * Collective.
   *
   * @param color any number from 0; a rank that wants no part calls {@link #splitWithout}
   */
  public Communicator split(int color, int key) {
    if (color < 0) {
      throw Errors.refuse(
          "MPI_Comm_split",
          ErrorClass.ARGUMENT,
          "the colour is " + color + "; to be left out, call splitWithout()");
    }
    return derive("MPI_Comm_split", (comm, out) -> CommunicatorCalls.split(comm, color, key, out))
        .orElseThrow();
  }

  /** Takes part in a {@link #split} and joins no group ({@code MPI_UNDEFINED} as the colour). */
  public void splitWithout() {
    derive(
        "MPI_Comm_split",
        (comm, out) -> CommunicatorCalls.split(comm, Constants.UNDEFINED, 0, out));
  }

  /** The ranks that can share memory with this one ({@code MPI_Comm_split_type}). Collective. */
  public Communicator splitShared() {
    int shared = Constants.number("MPI_COMM_TYPE_SHARED");
    return derive(
            "MPI_Comm_split_type",
            (comm, out) ->
                CommunicatorCalls.splitType(comm, shared, rank, Constants.INFO_NULL, out))
        .orElseThrow();
  }

  /**
   * Frees the communicator ({@code MPI_Comm_free}). It waits for no other rank, and open requests
   * still finish. The world and self communicators cannot be closed.
   */
  @Override
  public void close() {
    if (predefinedName != null) {
      throw Errors.refuse("MPI_Comm_free", ErrorClass.COMMUNICATOR, this + " cannot be closed");
    }
    closeHandle("MPI_Comm_free");
  }

  /** A shim function that makes a communicator from another and writes it to an address. */
  interface Constructor {
    int call(long comm, long result);
  }

  /** Runs a collective constructor. The result is empty on ranks that it leaves out. */
  Optional<Communicator> derive(String operation, Constructor constructor) {
    try (Call call = Call.open(operation)) {
      long comm = live(call);
      Block result = call.out();
      retain();
      try {
        call.checkBlocking(() -> constructor.call(comm, result.address()));
      } finally {
        release();
      }
      long made = result.asLong();
      return made == Constants.COMM_NULL ? Optional.empty() : Optional.of(adopt(call, made));
    }
  }

  /** The handle, if a message can be sent to this peer with this tag. */
  long checkSend(String operation, int peer, int tag) {
    if ((peer < 0 || peer >= peers) && peer != NO_RANK) {
      throw badRank(operation, ErrorClass.RANK, peer, " or NO_RANK");
    }
    if (tag < 0 || tag > maxTag) {
      throw badTag(operation, tag, "");
    }
    return live(operation);
  }

  /** The handle, if a message can be received from this source with this tag. */
  long checkReceive(String operation, int source, int tag) {
    if ((source < 0 || source >= peers) && source != ANY_SOURCE && source != NO_RANK) {
      throw badRank(operation, ErrorClass.RANK, source, ", ANY_SOURCE or NO_RANK");
    }
    if ((tag < 0 || tag > maxTag) && tag != ANY_TAG) {
      throw badTag(operation, tag, " or ANY_TAG");
    }
    return live(operation);
  }

  /** Whether this rank is the root, if that is a valid root. */
  boolean isRoot(String operation, int root) {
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
  static int nativeRank(int rank) {
    if (rank >= 0) {
      return rank;
    }
    return rank == ANY_SOURCE
        ? Constants.ANY_SOURCE
        : rank == ROOT ? Constants.ROOT : Constants.PROC_NULL;
  }

  static int nativeTag(int tag) {
    return tag >= 0 ? tag : Constants.ANY_TAG;
  }

  void countSent(int peer, long bytes) {
    Counters.sent(worldRank(peer), bytes);
  }

  void countReceived(Status status) {
    Counters.received(worldRank(status.source()), status.byteSize());
  }

  /** A peer's rank in the world, or the world's size if it is from another job. Hold the gate. */
  int worldRank(int peer) {
    if (isWorld) {
      return peer;
    }
    return (worldRanks != null ? worldRanks : translate())[peer];
  }

  private int[] translate() {
    try (Call call = Call.openAnytime("MPI_Group_translate_ranks")) {
      Block translated = call.reserve(peers * Integer.BYTES);
      long ranks = call.ints(IntStream.range(0, peers).toArray());
      call.check(CommunicatorCalls.worldRanks(handle, inter, peers, ranks, translated.address()));
      int[] table = translated.asInts(peers);
      Arrays.setAll(table, i -> table[i] == Constants.UNDEFINED ? Counters.peers() : table[i]);
      worldRanks = table;
      return table;
    }
  }

  @Override
  ErrorClass errorClass() {
    return ErrorClass.COMMUNICATOR;
  }

  @Override
  int freeHandle() {
    if (OpenRequests.size() > 0 || PersistentRequest.anyOpen()) {
      // A message may yet be counted, and the handle will be gone by then.
      worldRank(0);
    }
    return CommunicatorCalls.free(handle);
  }

  @Override
  public String toString() {
    return predefinedName != null ? predefinedName : "the communicator of " + size + " ranks";
  }
}
