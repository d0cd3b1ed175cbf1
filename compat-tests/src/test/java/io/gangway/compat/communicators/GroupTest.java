package io.gangway.compat.communicators;

import static io.gangway.Communicator.NO_RANK;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.Group;
import io.gangway.Group.Range;
import io.gangway.Mpi;
import io.gangway.NativeHandles;
import io.gangway.Similarity;
import io.gangway.bridge.GroupCalls;
import io.gangway.junit.MpiTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class GroupTest {
  @MpiTest(ranks = {1, 2, 4})
  void setOperationsAgreeWithLists(Communicator world) {
    Random random = new Random(11);
    try (Group all = world.group()) {
      assertThat(all.size()).isEqualTo(world.size());
      assertThat(all.rank()).hasValue(world.rank());
      for (int round = 0; round < 50; round++) {
        List<Integer> a = someRanks(random, world.size());
        List<Integer> b = someRanks(random, world.size());
        try (Group first = all.include(array(a));
            Group second = all.include(array(b))) {
          assertThat(first.rank().orElse(-1)).isEqualTo(a.indexOf(world.rank()));
          assertMembers(first.union(second), all, Stream.concat(a.stream(), b.stream()).distinct());
          assertMembers(first.intersection(second), all, a.stream().filter(b::contains));
          assertMembers(first.difference(second), all, a.stream().filter(r -> !b.contains(r)));
          assertMembers(
              all.exclude(array(a)),
              all,
              IntStream.range(0, all.size()).boxed().filter(r -> !a.contains(r)));
          assertThat(first.ranksIn(second))
              .isEqualTo(
                  a.stream().mapToInt(r -> b.contains(r) ? b.indexOf(r) : NO_RANK).toArray());
          boolean sameSet = Set.copyOf(a).equals(Set.copyOf(b));
          assertThat(first.compare(second))
              .isEqualTo(
                  a.equals(b)
                      ? Similarity.IDENTICAL
                      : sameSet ? Similarity.SIMILAR : Similarity.UNEQUAL);
        }
      }
    }
  }

  /** A wrong guess would only be slow, so no other test would notice it. */
  @MpiTest(ranks = 4)
  void openMpisRecordsGiveEachWorldRankWithNoSearch(Communicator world) {
    assumeTrue(Mpi.library().name().equals("Open MPI"), "only Open MPI searches for a rank");
    List<Integer> order = List.of(2, 0, 3, 1);
    try (Communicator split = world.split(0, order.indexOf(world.rank()));
        Group group = split.group()) {
      long handle = NativeHandles.toC(group);
      assertThat(IntStream.range(0, 4).map(member -> GroupCalls.guessWorldRank(handle, member)))
          .isEqualTo(order);
    }
  }

  /** The world ranks of such a group are not known beforehand. */
  @MpiTest(ranks = 4)
  void theGroupOfASplitKeepsItsOrder(Communicator world) {
    for (List<Integer> order : List.of(List.of(3, 2, 1, 0), List.of(2, 0, 3, 1))) {
      try (Group all = world.group();
          Communicator split = world.split(0, order.indexOf(world.rank()));
          Communicator copy = split.duplicate()) {
        Group group = copy.group();
        assertMembers(group.exclude(0), all, order.stream().skip(1));
        assertMembers(group.union(all), all, order.stream());
        assertMembers(group, all, order.stream());
        assertThat(split.compare(copy)).isEqualTo(Similarity.CONGRUENT);
        assertThat(split.compare(world)).isEqualTo(Similarity.SIMILAR);
      }
    }
  }

  @MpiTest(ranks = 4)
  void rangesStepInBothDirections(Communicator world) {
    try (Group all = world.group()) {
      assertMembers(
          all.includeRanges(new Range(3, 0, -2), new Range(0, 3, 2)), all, Stream.of(3, 1, 0, 2));
      assertMembers(
          all.excludeRanges(new Range(1, 1, 5), new Range(3, 3, -1)), all, Stream.of(0, 2));
      assertMembers(all.includeRanges(), all, Stream.empty());
      assertThat(all.translate(new int[] {NO_RANK, 2}, all)).containsExactly(NO_RANK, 2);
    }
  }

  @MpiTest
  void theEmptyGroupSurvivesClosing(Communicator world) {
    for (int round = 0; round < 3; round++) {
      try (Group all = world.group();
          Group none = all.difference(all);
          Group empty = Group.empty()) {
        assertThat(none.compare(empty)).isEqualTo(Similarity.IDENTICAL);
        assertThat(empty.rank()).isEmpty();
        assertMembers(empty.union(all), all, Stream.of(0, 1));
      }
    }
  }

  @MpiTest
  void badArgumentsAreRefused(Communicator world) {
    Group all = world.group();
    assertRefused(ErrorClass.RANK, "no rank 2", () -> all.include(0, 2));
    assertRefused(ErrorClass.RANK, "no rank -1", () -> all.exclude(-1));
    assertRefused(ErrorClass.RANK, "named twice", () -> all.include(1, 1));
    assertRefused(ErrorClass.RANK, "no rank 5", () -> all.translate(new int[] {5}, all));
    assertRefused(ErrorClass.ARGUMENT, "stride", () -> all.includeRanges(new Range(0, 1, 0)));
    assertRefused(ErrorClass.ARGUMENT, "stride", () -> all.excludeRanges(new Range(1, 0, 1)));
    assertRefused(
        ErrorClass.RANK, "no rank 2", () -> all.includeRanges(new Range(0, Integer.MAX_VALUE, 1)));
    all.close();
    all.close();
    assertRefused(ErrorClass.GROUP, "closed", () -> all.include(0));
    assertRefused(ErrorClass.GROUP, "closed", () -> Group.empty().union(all));
    assertRefused(ErrorClass.GROUP, "closed", () -> world.create(all));
  }

  private static void assertMembers(Group group, Group all, Stream<Integer> expected) {
    try (group) {
      assertThat(group.ranksIn(all)).isEqualTo(array(expected.toList()));
    }
  }

  private static List<Integer> someRanks(Random random, int size) {
    List<Integer> ranks = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(ranks, random);
    return ranks.subList(0, random.nextInt(size + 1));
  }

  private static int[] array(List<Integer> ranks) {
    return ranks.stream().mapToInt(Integer::intValue).toArray();
  }
}
