package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.GroupCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;

/**
 * An ordered set of processes ({@code MPI_Group}). It is immutable, and none of its operations
 * involves another rank.
 */
public final class Group extends Handle implements AutoCloseable {
  /** The ranks {@code first}, {@code first + stride}, and so on, as far as {@code last}. */
  public record Range(int first, int last, int stride) {}

  private final int size;
  private final int rank;

  private Group(long handle, int size, int rank) {
    this.handle = handle;
    this.size = size;
    this.rank = rank;
  }

  /** Wraps the new group that a shim function writes to an address. */
  public static Group fetch(Call call, LongToIntFunction constructor) {
    Block result = call.out();
    call.check(constructor.applyAsInt(result.address()));
    long made = result.asLong();
    call.check(GroupCalls.size(made, result.address()));
    int members = result.asInt();
    call.check(GroupCalls.rank(made, result.address()));
    return new Group(made, members, result.asInt());
  }

  /** The group with no members ({@code MPI_GROUP_EMPTY}). This needs no running job. */
  public static Group empty() {
    Library.load();
    return new Group(Constants.value("MPI_GROUP_EMPTY"), 0, Constants.UNDEFINED);
  }

  /** The number of members ({@code MPI_Group_size}). */
  public int size() {
    return size;
  }

  /** This process's rank in the group, if it is a member ({@code MPI_Group_rank}). */
  public OptionalInt rank() {
    return rank == Constants.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(rank);
  }

  /**
   * The ranks that these members have in another group ({@code MPI_Group_translate_ranks}). One
   * that is not in it becomes {@link Communicator#NO_RANK}, and {@code NO_RANK} stays what it is.
   */
  public int[] translate(int[] ranks, Group other) {
    try (Call call = Call.open("MPI_Group_translate_ranks")) {
      int[] given = ranks.clone();
      int[] members = Arrays.stream(given).filter(one -> one != Communicator.NO_RANK).toArray();
      Arrays.stream(members).forEach(member -> requireRank(call.operation(), member));
      Block result = call.reserve(members.length * Integer.BYTES);
      call.check(
          GroupCalls.translate(
              live(call), members.length, call.ints(members), other.live(call), result.address()));
      for (int i = 0, next = 0; i < given.length; i++) {
        if (given[i] != Communicator.NO_RANK) {
          int found = result.ints().get(next++);
          given[i] = found == Constants.UNDEFINED ? Communicator.NO_RANK : found;
        }
      }
      return given;
    }
  }

  /** Every member's rank in another group, as {@link #translate} gives it. */
  public int[] ranksIn(Group other) {
    return translate(IntStream.range(0, size).toArray(), other);
  }

  /**
   * Whether two groups have the same members, and in the same order ({@code MPI_Group_compare}).
   */
  public Similarity compare(Group other) {
    try (Call call = Call.open("MPI_Group_compare")) {
      Block result = call.out();
      call.check(GroupCalls.compare(live(call), other.live(call), result.address()));
      return Similarity.ofCode(result.asInt());
    }
  }

  /** These members, then the other group's further ones ({@code MPI_Group_union}). */
  public Group union(Group other) {
    try (Call call = Call.open("MPI_Group_union")) {
      return fetch(call, out -> GroupCalls.union(live(call), other.live(call), out));
    }
  }

  /** The members that are in the other group too ({@code MPI_Group_intersection}). */
  public Group intersection(Group other) {
    try (Call call = Call.open("MPI_Group_intersection")) {
      return fetch(call, out -> GroupCalls.intersection(live(call), other.live(call), out));
    }
  }

  /** The members that are not in the other group ({@code MPI_Group_difference}). */
  public Group difference(Group other) {
    try (Call call = Call.open("MPI_Group_difference")) {
      return fetch(call, out -> GroupCalls.difference(live(call), other.live(call), out));
    }
  }

  /** The members with these ranks, in this order ({@code MPI_Group_incl}). */
  public Group include(int... ranks) {
    try (Call call = Call.open("MPI_Group_incl")) {
      long list = distinct(call, ranks);
      return fetch(call, out -> GroupCalls.include(live(call), ranks.length, list, out));
    }
  }

  /** The members without these ranks ({@code MPI_Group_excl}). */
  public Group exclude(int... ranks) {
    try (Call call = Call.open("MPI_Group_excl")) {
      long list = distinct(call, ranks);
      return fetch(call, out -> GroupCalls.exclude(live(call), ranks.length, list, out));
    }
  }

  /** The members in these ranges, in this order ({@code MPI_Group_range_incl}). */
  public Group includeRanges(Range... ranges) {
    return include(expand("MPI_Group_range_incl", ranges));
  }

  /** The members outside these ranges ({@code MPI_Group_range_excl}). */
  public Group excludeRanges(Range... ranges) {
    return exclude(expand("MPI_Group_range_excl", ranges));
  }

  /** Frees the group ({@code MPI_Group_free}). What was made from it stays valid. */
  @Override
  public void close() {
    closeHandle("MPI_Group_free");
  }

  /** The standard defines a range by its expansion, and libraries differ on the odd ones. */
  private int[] expand(String operation, Range[] ranges) {
    IntStream.Builder ranks = IntStream.builder();
    for (Range range : ranges) {
      long span = (long) range.last() - range.first();
      if (range.stride() == 0 || span * Integer.signum(range.stride()) < 0) {
        throw Errors.refuse(
            operation, ErrorClass.ARGUMENT, "the stride of " + range + " does not lead to its end");
      }
      for (long step = 0; step <= span / range.stride(); step++) {
        ranks.add(requireRank(operation, (int) (range.first() + step * range.stride())));
      }
    }
    return ranks.build().toArray();
  }

  private long distinct(Call call, int[] ranks) {
    int[] given = ranks.clone();
    BitSet seen = new BitSet();
    for (int member : given) {
      if (seen.get(requireRank(call.operation(), member))) {
        throw call.refuse(ErrorClass.RANK, "rank " + member + " is named twice");
      }
      seen.set(member);
    }
    return call.ints(given);
  }

  public int requireRank(String operation, int member) {
    if (member < 0 || member >= size) {
      throw Errors.refuse(operation, ErrorClass.RANK, "there is no rank " + member + " in " + this);
    }
    return member;
  }

  @Override
  public ErrorClass errorClass() {
    return ErrorClass.GROUP;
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
