package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.Similarity;
import io.gangway.bridge.Constants;
import io.gangway.bridge.GroupCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A group, with its size and the rank of this process in it. Its operations rest on {@link Members}
 * and {@code MPI_Group_incl}, since the libraries' own can take the product of two groups' sizes.
 */
public final class GroupHandle extends Handle implements AutoCloseable {

  public final int size;
  public final Members members;
  private final int rank;

  /** Whether it is known to derive from the world, and not from a session. */
  private final boolean ofWorld;

  private GroupHandle(long handle, int size, int rank, Members members, boolean ofWorld) {
    super(ErrorClass.GROUP);
    this.handle = handle;
    this.size = size;
    this.rank = rank;
    this.members = members;
    this.ofWorld = ofWorld;
  }

  /** Wraps the new group that a shim function writes to an address. */
  public static GroupHandle fetch(Call call, LongToIntFunction constructor) {
    return fetch(call, null, false, constructor);
  }

  /** The same, with what is known of its members already. */
  public static GroupHandle fetch(
      Call call, @Nullable Members known, boolean ofWorld, LongToIntFunction constructor) {
    long made = call.ask(constructor).asLong();
    int size = call.ask(out -> GroupCalls.size(made, out)).asInt();
    int rank = call.ask(out -> GroupCalls.rank(made, out)).asInt();
    return new GroupHandle(made, size, rank, known != null ? known : new Members(size), ofWorld);
  }

  /** Copies a group of native code's. */
  public static GroupHandle copy(Call call, long handle) {
    int size = call.ask(out -> GroupCalls.size(handle, out)).asInt();
    long all = call.ints(IntStream.range(0, size).toArray());
    return fetch(call, out -> GroupCalls.include(handle, size, all, out));
  }

  public static GroupHandle empty() {
    Vendor.load();
    long handle = Constants.value("MPI_GROUP_EMPTY");
    return new GroupHandle(handle, 0, Constants.UNDEFINED, new Members(0), true);
  }

  public OptionalInt rank() {
    return rank == Constants.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(rank);
  }

  public int[] translate(int[] ranks, GroupHandle other) {
    try (Call call = Call.open("MPI_Group_translate_ranks")) {
      int[] given = ranks.clone();
      int[] real = Arrays.stream(given).filter(one -> one != Ranks.NO_RANK).toArray();
      Arrays.stream(real).forEach(member -> requireRank(call.operation(), member));
      int[] found = translate(call, real, other);
      for (int i = 0, next = 0; i < given.length; i++) {
        given[i] = given[i] == Ranks.NO_RANK ? Ranks.NO_RANK : found[next++];
      }
      return given;
    }
  }

  private int[] translate(Call call, int[] ranks, GroupHandle other) {
    int[] known = members.translate(ranks, directory(call), other.members, other.directory(call));
    if (known != null) {
      return known;
    }
    Block result = call.reserve(ranks.length * Integer.BYTES);
    call.check(
        GroupCalls.translate(
            handle, ranks.length, call.ints(ranks), other.handle, result.address()));
    return Arrays.stream(result.asInts(ranks.length))
        .map(found -> found == Constants.UNDEFINED ? Ranks.NO_RANK : found)
        .toArray();
  }

  private Directory directory(Call call) {
    return new LibraryDirectory(call, live(call));
  }

  public int[] ranksIn(GroupHandle other) {
    try (Call call = Call.open("MPI_Group_translate_ranks")) {
      return ranksIn(call, other);
    }
  }

  private int[] ranksIn(Call call, GroupHandle other) {
    return translate(call, IntStream.range(0, size).toArray(), other);
  }

  public Similarity compare(String operation, GroupHandle other) {
    try (Call call = Call.open(operation)) {
      boolean same = live(call) == other.live(call);
      if (same || size != other.size) {
        return same ? Similarity.IDENTICAL : Similarity.UNEQUAL;
      }
      int[] there = ranksIn(call, other);
      if (IntStream.range(0, size).allMatch(member -> there[member] == member)) {
        return Similarity.IDENTICAL;
      }
      boolean all = Arrays.stream(there).allMatch(found -> found != Ranks.NO_RANK);
      return all ? Similarity.SIMILAR : Similarity.UNEQUAL;
    }
  }

  @Override
  public void close() {
    closeHandle("MPI_Group_free");
  }

  public GroupHandle union(GroupHandle other) {
    try (Call call = Call.open("MPI_Group_union")) {
      Directory own = directory(call);
      Directory theirs = other.directory(call);
      if (!(ofWorld
          && other.ofWorld
          && members.areInWorld(own)
          && other.members.areInWorld(theirs))) {
        return fetch(call, out -> GroupCalls.union(handle, other.handle, out));
      }
      int[] both =
          IntStream.concat(
                  Arrays.stream(members.worldRanks(own)),
                  Arrays.stream(other.members.worldRanks(theirs)))
              .distinct()
              .toArray();
      long world = LibraryDirectory.of(call, Constants.COMM_WORLD, false).group();
      return fetch(
          call,
          Members.of(both),
          true,
          out -> GroupCalls.include(world, both.length, call.ints(both), out));
    }
  }

  /** The members that are in the other group too, or those that are not. */
  public GroupHandle filter(String operation, GroupHandle other, boolean shared) {
    try (Call call = Call.open(operation)) {
      int[] there = ranksIn(call, other);
      return subgroup(call, member -> (there[member] != Ranks.NO_RANK) == shared);
    }
  }

  public GroupHandle include(int[] ranks) {
    try (Call call = Call.open("MPI_Group_incl")) {
      int[] given = ranks.clone();
      requireDistinct(call, given);
      return subgroup(call, given);
    }
  }

  public GroupHandle exclude(int[] ranks) {
    try (Call call = Call.open("MPI_Group_excl")) {
      BitSet named = requireDistinct(call, ranks.clone());
      return subgroup(call, member -> !named.get(member));
    }
  }

  private GroupHandle subgroup(Call call, IntPredicate keeps) {
    return subgroup(call, IntStream.range(0, size).filter(keeps).toArray());
  }

  private GroupHandle subgroup(Call call, int[] ranks) {
    return fetch(
        call,
        members.select(ranks),
        ofWorld,
        out -> GroupCalls.include(live(call), ranks.length, call.ints(ranks), out));
  }

  /** The ranks as a set, if all are members and none is named twice. */
  private BitSet requireDistinct(Call call, int[] ranks) {
    BitSet seen = new BitSet();
    for (int member : ranks) {
      if (seen.get(requireRank(call.operation(), member))) {
        throw call.refuse(ErrorClass.RANK, "rank " + member + " is named twice");
      }
      seen.set(member);
    }
    return seen;
  }

  public int requireRank(String operation, int member) {
    if (member < 0 || member >= size) {
      String reason = "there is no rank " + member + " in " + this;
      throw Errors.refuse(operation, ErrorClass.RANK, reason + Ranks.hint(member, size));
    }
    return member;
  }

  @Override
  public int freeHandle() {
    return handle == Constants.value("MPI_GROUP_EMPTY") ? 0 : GroupCalls.free(handle);
  }

  @Override
  public String toString() {
    return "the group of " + size + " ranks";
  }
}
