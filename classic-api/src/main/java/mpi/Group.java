package mpi;

import io.gangway.ErrorClass;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes: {@code MPI_Group}. */
public final class Group implements Freeable {
  private @Nullable Supplier<io.gangway.Group> group;

  /** A supplier, so that the empty group can exist before the library is loaded. */
  Group(Supplier<io.gangway.Group> group) {
    this.group = group;
  }

  static Group of(io.gangway.Group group) {
    return new Group(() -> group);
  }

  /** Returns the number of members: {@code MPI_Group_size}. */
  public int getSize() throws MPIException {
    return Guard.WORLD.get(this::live).size();
  }

  /**
   * Returns this process's rank, or {@link MPI#UNDEFINED} if it is no member: {@code
   * MPI_Group_rank}.
   */
  public int getRank() throws MPIException {
    return Guard.WORLD.get(this::live).rank().orElse(MPI.UNDEFINED);
  }

  /** Frees the group: {@code MPI_Group_free}. */
  @Override
  public void free() throws MPIException {
    Guard.WORLD.run(() -> live().close());
    group = equals(MPI.GROUP_EMPTY) ? group : null;
  }

  /** Tells whether this is {@code MPI_GROUP_NULL}. */
  public boolean isNull() {
    return group == null;
  }

  /**
   * Returns the ranks that members of the first group have in the second, or {@link MPI#UNDEFINED}:
   * {@code MPI_Group_translate_ranks}.
   */
  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
    int[] asked = Arrays.stream(ranks1).map(Codes::destination).toArray();
    int[] found = Guard.WORLD.get(() -> group1.live().translate(asked, group2.live()));
    Arrays.setAll(
        found, i -> found[i] < 0 && asked[i] >= 0 ? MPI.UNDEFINED : Codes.classicRank(found[i]));
    return found;
  }

  /**
   * Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}: {@code
   * MPI_Group_compare}.
   */
  public static int compare(Group group1, Group group2) throws MPIException {
    return Codes.similarity(Guard.WORLD.get(() -> group1.live().compare(group2.live())));
  }

  /** Returns the first group's members, then the second's others: {@code MPI_Group_union}. */
  public static Group union(Group group1, Group group2) throws MPIException {
    return group1.derive(first -> first.union(group2.live()));
  }

  /** Returns the first group's members that are in the second: {@code MPI_Group_intersection}. */
  public static Group intersection(Group group1, Group group2) throws MPIException {
    return group1.derive(first -> first.intersection(group2.live()));
  }

  /** Returns the first group's members that are not in the second: {@code MPI_Group_difference}. */
  public static Group difference(Group group1, Group group2) throws MPIException {
    return group1.derive(first -> first.difference(group2.live()));
  }

  /** Returns the given members, in the given order: {@code MPI_Group_incl}. */
  public Group incl(int[] ranks) throws MPIException {
    return derive(all -> all.include(ranks));
  }

  /** Returns all members but the given ones: {@code MPI_Group_excl}. */
  public Group excl(int[] ranks) throws MPIException {
    return derive(all -> all.exclude(ranks));
  }

  /**
   * Returns the members in the ranges, each being first, last and stride: {@code
   * MPI_Group_range_incl}.
   */
  public Group rangeIncl(int[][] ranges) throws MPIException {
    return derive(all -> all.includeRanges(ranges(ranges)));
  }

  /**
   * Returns the members outside the ranges, each being first, last and stride: {@code
   * MPI_Group_range_excl}.
   */
  public Group rangeExcl(int[][] ranges) throws MPIException {
    return derive(all -> all.excludeRanges(ranges(ranges)));
  }

  io.gangway.Group live() {
    if (group == null) {
      throw Guard.isNull(ErrorClass.GROUP, "The group");
    }
    return group.get();
  }

  private Group derive(Function<io.gangway.Group, io.gangway.Group> how) throws MPIException {
    return of(Guard.WORLD.get(() -> how.apply(live())));
  }

  private static io.gangway.Group.Range[] ranges(int[][] triples) {
    return Arrays.stream(triples)
        .map(triple -> new io.gangway.Group.Range(triple[0], triple[1], triple[2]))
        .toArray(io.gangway.Group.Range[]::new);
  }
}
