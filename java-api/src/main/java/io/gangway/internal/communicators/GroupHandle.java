package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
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
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;

/** A group, with its size and the rank of this process in it. */
public final class GroupHandle extends Handle implements AutoCloseable {

  public final int size;
  private final int rank;

  private GroupHandle(long handle, int size, int rank) {
    super(ErrorClass.GROUP);
    this.handle = handle;
    this.size = size;
    this.rank = rank;
  }

  /** Wraps the new group that a shim function writes to an address. */
  public static GroupHandle fetch(Call call, LongToIntFunction constructor) {
    long made = call.ask(constructor).asLong();
    int size = call.ask(out -> GroupCalls.size(made, out)).asInt();
    return new GroupHandle(made, size, call.ask(out -> GroupCalls.rank(made, out)).asInt());
  }

  public static GroupHandle empty() {
    Vendor.load();
    return new GroupHandle(Constants.value("MPI_GROUP_EMPTY"), 0, Constants.UNDEFINED);
  }

  public OptionalInt rank() {
    return rank == Constants.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(rank);
  }

  public int[] translate(int[] ranks, GroupHandle other) {
    try (Call call = Call.open("MPI_Group_translate_ranks")) {
      int[] given = ranks.clone();
      int[] members = Arrays.stream(given).filter(one -> one != Ranks.NO_RANK).toArray();
      Arrays.stream(members).forEach(member -> requireRank(call.operation(), member));
      Block result = call.reserve(members.length * Integer.BYTES);
      call.check(
          GroupCalls.translate(
              live(call), members.length, call.ints(members), other.live(call), result.address()));
      for (int i = 0, next = 0; i < given.length; i++) {
        if (given[i] != Ranks.NO_RANK) {
          int found = result.ints.get(next++);
          given[i] = found == Constants.UNDEFINED ? Ranks.NO_RANK : found;
        }
      }
      return given;
    }
  }

  public int[] ranksIn(GroupHandle other) {
    return translate(IntStream.range(0, size).toArray(), other);
  }

  @Override
  public void close() {
    closeHandle("MPI_Group_free");
  }

  public GroupHandle combine(String operation, GroupHandle other, Binary function) {
    try (Call call = Call.open(operation)) {
      return fetch(call, out -> function.call(live(call), other.live(call), out));
    }
  }

  /** A shim function that makes a group from a list of this one's ranks. */
  public interface Selector {
    int call(long group, int count, long ranks, long result);
  }

  /** Selects by the ranks, if all are members and none is named twice. */
  public GroupHandle select(String operation, int[] ranks, Selector function) {
    try (Call call = Call.open(operation)) {
      int[] given = ranks.clone();
      BitSet seen = new BitSet();
      for (int member : given) {
        if (seen.get(requireRank(operation, member))) {
          throw call.refuse(ErrorClass.RANK, "rank " + member + " is named twice");
        }
        seen.set(member);
      }
      return fetch(call, out -> function.call(live(call), given.length, call.ints(given), out));
    }
  }

  public int requireRank(String operation, int member) {
    if (member < 0 || member >= size) {
      throw Errors.refuse(operation, ErrorClass.RANK, "there is no rank " + member + " in " + this);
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
