package io.gangway;

import io.gangway.internal.communicators.GroupHandle;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * An ordered set of processes ({@code MPI_Group}). It is immutable, and none of its operations
 * involves another rank.
 */
public final class Group implements AutoCloseable {
  final GroupHandle group;

  Group(GroupHandle group) {
    this.group = group;
  }

  /** The ranks {@code first}, {@code first + stride}, and so on, as far as {@code last}. */
  public record Range(int first, int last, int stride) {}

  /** The group with no members ({@code MPI_GROUP_EMPTY}). This needs no running job. */
  public static Group empty() {
    return new Group(GroupHandle.empty());
  }

  /** The number of members ({@code MPI_Group_size}). */
  public int size() {
    return group.size;
  }

  /** This process's rank in the group, if it is a member ({@code MPI_Group_rank}). */
  public OptionalInt rank() {
    return group.rank();
  }

  /**
   * The ranks that these members have in another group ({@code MPI_Group_translate_ranks}). One
   * that is not in it becomes {@link Communicator#NO_RANK}, and {@code NO_RANK} stays what it is.
   */
  public int[] translate(int[] ranks, Group other) {
    return group.translate(ranks, other.group);
  }

  /** Every member's rank in another group, as {@link #translate} gives it. */
  public int[] ranksIn(Group other) {
    return group.ranksIn(other.group);
  }

  /**
   * Whether two groups have the same members, and in the same order ({@code MPI_Group_compare}).
   */
  public Similarity compare(Group other) {
    return group.compare("MPI_Group_compare", other.group);
  }

  /** These members, then the other group's further ones ({@code MPI_Group_union}). */
  public Group union(Group other) {
    return new Group(group.union(other.group));
  }

  /** The members that are in the other group too ({@code MPI_Group_intersection}). */
  public Group intersection(Group other) {
    return new Group(group.filter("MPI_Group_intersection", other.group, /* shared= */ true));
  }

  /** The members that are not in the other group ({@code MPI_Group_difference}). */
  public Group difference(Group other) {
    return new Group(group.filter("MPI_Group_difference", other.group, /* shared= */ false));
  }

  /** The members with these ranks, in this order ({@code MPI_Group_incl}). */
  public Group include(int... ranks) {
    return new Group(group.include(ranks));
  }

  /** The members without these ranks ({@code MPI_Group_excl}). */
  public Group exclude(int... ranks) {
    return new Group(group.exclude(ranks));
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
    group.close();
  }

  @Override
  public String toString() {
    return group.toString();
  }

  /** The standard defines a range by its expansion, and libraries differ on the odd ones. */
  private int[] expand(String operation, Range[] ranges) {
    IntStream.Builder ranks = IntStream.builder();
    for (Range range : ranges) {
      long span = (long) range.last() - range.first();
      if (range.stride() == 0 || span * Integer.signum(range.stride()) < 0) {
        throw new MpiException(
            operation, ErrorClass.ARGUMENT, "the stride of " + range + " does not lead to its end");
      }
      for (long step = 0; step <= span / range.stride(); step++) {
        ranks.add(group.requireRank(operation, (int) (range.first() + step * range.stride())));
      }
    }
    return ranks.build().toArray();
  }
}
