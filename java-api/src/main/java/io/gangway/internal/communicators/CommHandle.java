package io.gangway.internal.communicators;

import io.gangway.Codec;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.SendMode;
import io.gangway.Similarity;
import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.GroupCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Counters;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.LateFrees;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.trace.Channel;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A communicator, with what each call checks its ranks and tags against. */
public final class CommHandle extends Handle {
  private static int librarysMaxTag;
  private static @Nullable CommHandle self;

  private final int rank;
  private final int size;
  private final int maxTag = librarysMaxTag;

  /** Whether ranks address another group than their own. */
  public final boolean inter;

  /** How many ranks can be addressed: the remote group's on an inter-communicator. */
  public final int peers;

  public final Provenance provenance;

  /** Whether it may hold processes that came through a port or socket. Set once, by adopt. */
  public boolean connected;

  /** The session that it derives from, if any. Guarded by the gate. */
  public @Nullable Handle session;

  /** How objects travel, or null until that is set or needed. */
  public final AtomicReference<@Nullable Codec> codec = new AtomicReference<>();

  /** What the trace and PERUSE know it as, once they do. Written under the gate. */
  public volatile @Nullable Channel channel;

  /** Whether verifying has every send on it wait for its receive. */
  public volatile boolean strict;

  /** Runs once it is closed and nothing uses it any more. Guarded by the gate. */
  public @Nullable Runnable beforeFree;

  /** The unfinished duplicate, on a library where nothing may overlap it. Guarded by the gate. */
  @Nullable DuplicateRequest duplicating;

  private final @Nullable String predefinedName;
  private final boolean isWorld;

  // The local group's ranks, and those that messages address. Duplicates and groups share them.
  private final Members local;
  private final Members addressed;

  private CommHandle(
      Call call,
      long handle,
      Provenance provenance,
      @Nullable String predefinedName,
      @Nullable CommHandle original) {
    super(ErrorClass.COMMUNICATOR);
    this.handle = handle;
    this.provenance = provenance;
    this.predefinedName = predefinedName;
    this.isWorld = handle == Constants.COMM_WORLD;
    call.check(CommunicatorCalls.returnErrors(handle));
    // Linking lambdas here would add milliseconds to every job's start.
    Block answer = call.out();
    call.check(CommunicatorCalls.rank(handle, answer.address()));
    rank = answer.asInt();
    call.check(CommunicatorCalls.testInter(handle, answer.address()));
    inter = answer.asInt() != 0;
    call.check(CommunicatorCalls.size(handle, answer.address()));
    size = answer.asInt();
    peers = inter ? call.ask(out -> CommunicatorCalls.remoteSize(handle, out)).asInt() : size;
    if (original != null) {
      local = original.local;
      addressed = original.addressed;
    } else {
      local = isWorld ? Members.ofWorld(size) : new Members(size);
      addressed = inter ? new Members(peers) : local;
    }
  }

  /** Wraps a communicator. Every one but the world and self passes through here, under the gate. */
  public static CommHandle adopt(
      Call call, long handle, Provenance provenance, @Nullable CommHandle parent) {
    CommHandle original = provenance == Provenance.DUPLICATED ? parent : null;
    CommHandle made = new CommHandle(call, handle, provenance, null, original);
    made.connected = provenance.isConnected(made, parent);
    if (provenance == Provenance.BORROWED) {
      LateFrees.stop();
    }
    made.session = parent == null ? null : parent.session;
    // What was chosen for trusted ranks must not apply to strangers.
    if (parent != null
        && provenance != Provenance.CONNECTED
        && made.connected == parent.connected) {
      made.codec.set(parent.codec.get());
    }
    Observation.observer().created(made, parent);
    return made;
  }

  public static CommHandle predefined(long handle, String name) {
    try (Call call = Call.open("MPI_Init_thread")) {
      if (handle == Constants.COMM_WORLD) {
        Block value = call.out();
        int key = Constants.number("MPI_TAG_UB");
        call.check(
            CommunicatorCalls.intAttribute(handle, key, value.address(), call.out().address()));
        librarysMaxTag = value.asInt();
      }
      CommHandle made = new CommHandle(call, handle, Provenance.PREDEFINED, name, null);
      self = made.isWorld ? self : made;
      return made;
    }
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return size;
  }

  public int maxTag() {
    return maxTag;
  }

  public GroupHandle group(boolean remote) {
    try (Call call = Call.open(remote ? "MPI_Comm_remote_group" : "MPI_Comm_group")) {
      if (remote) {
        requireInter(call.operation());
      }
      return GroupHandle.fetch(
          call,
          members(remote),
          session == null && provenance != Provenance.BORROWED,
          out -> GroupCalls.ofCommunicator(live(call), remote, out));
    }
  }

  private Members members(boolean remote) {
    return remote ? addressed : local;
  }

  public Similarity compare(CommHandle other) {
    try (Call call = Call.open("MPI_Comm_compare")) {
      boolean same = live(call) == other.live(call);
      if (same || inter != other.inter) {
        return same ? Similarity.IDENTICAL : Similarity.UNEQUAL;
      }
      Similarity near = compareGroups(call, other, false);
      Similarity far = inter ? compareGroups(call, other, true) : near;
      return Collections.max(List.of(Similarity.CONGRUENT, near, far));
    }
  }

  private Similarity compareGroups(Call call, CommHandle other, boolean remote) {
    try (GroupHandle own = group(remote);
        GroupHandle theirs = other.group(remote)) {
      return own.compare(call.operation(), theirs);
    }
  }

  /** Throws if the operation has no meaning between two groups. */
  public void requireOneGroup(String operation) {
    refuseIfInter(operation, "an inter-communicator does not have this form");
  }

  /** The handle, if a window or file can be made on this. */
  public long intraHandle(Call call) {
    refuseIfInter(call.operation(), "an inter-communicator must be merged first");
    awaitDuplicate(call.operation());
    return live(call);
  }

  /**
   * Comes first in a call that starts a collective or makes something from this communicator. Hold
   * the gate, which this may give up for a while.
   */
  public void awaitDuplicate(String operation) {
    if (duplicating != null) {
      duplicating.awaitBefore(operation);
    }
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
    refuseIfInter(operation, "an inter-communicator cannot do this; merge() it first");
  }

  private void refuseIfInter(String operation, String reason) {
    if (inter) {
      throw Errors.refuse(operation, ErrorClass.COMMUNICATOR, reason);
    }
  }

  /** Throws unless this is the rank of a peer. */
  public void requireRank(String operation, int peer) {
    if (peer < 0 || peer >= peers) {
      throw badRank(operation, ErrorClass.RANK, peer, "");
    }
  }

  /** The library's code for the mode in which to send. */
  public int wireMode(SendMode asked) {
    boolean waits = Observation.VERIFIES && strict && asked != SendMode.BUFFERED;
    return (waits ? SendMode.SYNCHRONOUS : asked).ordinal();
  }

  /** Whether this is open, and the peer and the tag are valid and none of the special values. */
  public boolean addresses(int peer, int tag) {
    return (peer | tag) >= 0 && peer < peers && tag <= maxTag && !isClosed();
  }

  /** The handle, if a message can be sent to this peer with this tag. */
  public long checkSend(String operation, int peer, int tag) {
    if ((peer < 0 || peer >= peers) && peer != Ranks.NO_RANK) {
      throw badRank(operation, ErrorClass.RANK, peer, " or NO_RANK");
    }
    if (tag < 0 || tag > maxTag) {
      throw badTag(operation, tag, "");
    }
    return live(operation);
  }

  /** The handle, if a message can be received from this source with this tag. */
  public long checkReceive(String operation, int source, int tag) {
    if ((source < 0 || source >= peers) && source != Ranks.ANY_SOURCE && source != Ranks.NO_RANK) {
      throw badRank(operation, ErrorClass.RANK, source, ", ANY_SOURCE or NO_RANK");
    }
    if ((tag < 0 || tag > maxTag) && tag != Ranks.ANY_TAG) {
      throw badTag(operation, tag, " or ANY_TAG");
    }
    return live(operation);
  }

  /** Whether this rank is the root, if that is a valid root. */
  public boolean isRoot(String operation, int root) {
    if ((root < 0 || root >= peers) && !(inter && (root == Ranks.ROOT || root == Ranks.NO_RANK))) {
      throw badRank(operation, ErrorClass.ROOT, root, inter ? ", ROOT or NO_RANK" : "");
    }
    return root == (inter ? Ranks.ROOT : rank);
  }

  private MpiException badRank(String operation, ErrorClass kind, int given, String others) {
    String hint = inter || equals(self) ? "" : Ranks.hint(given, peers);
    return Errors.refuse(
        operation, kind, "there is no rank " + given + ": use 0 to " + (peers - 1) + others + hint);
  }

  private MpiException badTag(String operation, int given, String others) {
    return Errors.refuse(
        operation, ErrorClass.TAG, "there is no tag " + given + ": use 0 to " + maxTag + others);
  }

  public void countSent(int peer, long bytes) {
    Counters.sent(worldRank(peer), bytes);
  }

  public void countReceived(int peer, long bytes) {
    Counters.received(worldRank(peer), bytes);
  }

  /** Whom a peer counts as: its rank in the world, or else the world's size. Hold the gate. */
  public int worldRank(int peer) {
    if (isWorld) {
      return peer;
    }
    int known = addressed.known(peer);
    return known >= 0 ? known : findWorldRank(peer);
  }

  private int findWorldRank(int peer) {
    boolean freed = isClosed() && !isInUse();
    if (addressed.isKnown(peer) || freed) {
      return Counters.peers();
    }
    try (Call call = Call.openAnytime("MPI_Group_translate_ranks")) {
      int found = addressed.worldRank(peer, LibraryDirectory.of(call, handle, inter));
      return found == Members.OUTSIDE ? Counters.peers() : found;
    } catch (VirtualMachineError e) {
      // The message has already gone or come, so only its count suffers.
      return Counters.peers();
    }
  }

  /** The world ranks of the local or the remote group, or {@link Members#OUTSIDE}. */
  public int[] worldRanks(boolean remote) {
    try (Call call = Call.openAnytime("MPI_Group_translate_ranks")) {
      return members(remote).worldRanks(LibraryDirectory.of(call, handle, remote));
    }
  }

  @Override
  public int freeHandle() {
    if (beforeFree != null) {
      // What this retains and releases must not free the handle a second time.
      markFreed();
      beforeFree.run();
    }
    if (OpenRequests.size() > 0 || PersistentHandle.anyOpen() || Gate.isAnyoneAway()) {
      // A message may yet be counted, and the handle will be gone by then.
      worldRanks(inter);
    }
    LateFrees.catchUp();
    return provenance == Provenance.BORROWED ? 0 : CommunicatorCalls.free(handle);
  }

  @Override
  public String toString() {
    return predefinedName != null ? predefinedName : "the communicator of " + size + " ranks";
  }

  /** The self communicator, once MPI has started. */
  public static CommHandle self() {
    return Objects.requireNonNull(self);
  }
}
