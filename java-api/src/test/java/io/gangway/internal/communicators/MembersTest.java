package io.gangway.internal.communicators;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the steps of a library that works as Open MPI does, on simulated groups. */
class MembersTest {
  private static final int RANKS = 10_000;

  private static final class Library implements Directory {
    private final int[] group;
    private final int worldSize;
    private final boolean searches;
    long steps;

    Library(int[] group, int worldSize, boolean searches) {
      this.group = group;
      this.worldSize = worldSize;
      this.searches = searches;
    }

    @Override
    public int worldSize() {
      return worldSize;
    }

    @Override
    public boolean searches() {
      return searches;
    }

    @Override
    public int find(int member, int first, int count) {
      if (first < 0 || count < 1 || first + count > worldSize) {
        throw new AssertionError("the world has no " + count + " ranks from " + first);
      }
      int rank = group[member];
      boolean found = rank >= first && rank < first + count;
      // A part of the world must first be made into a group.
      steps += count < worldSize ? count : 0;
      steps += !searches ? 1 : found ? rank - first + 1 : count;
      return found ? rank : Members.OUTSIDE;
    }
  }

  private static int[] shape(String name, int size) {
    Random random = new Random(5);
    IntStream all = IntStream.range(0, size);
    return switch (name) {
      case "all" -> all.toArray();
      case "reversed" -> all.map(rank -> size - 1 - rank).toArray();
      case "rotated" -> all.map(rank -> (rank + size / 3) % size).toArray();
      case "column" -> all.filter(rank -> rank % 7 == 3).toArray();
      case "slabs" -> all.filter(rank -> rank / 128 % 2 == 1).toArray();
      case "some" -> all.filter(rank -> random.nextBoolean()).toArray();
      case "sparse" -> all.filter(rank -> random.nextInt(50) == 0).toArray();
      case "transposed" ->
          all.map(rank -> rank % (size / 100) * 100 + rank / (size / 100)).toArray();
      default -> shuffled(size, random);
    };
  }

  private static int[] shuffled(int size, Random random) {
    List<Integer> ranks = IntStream.range(0, size).boxed().collect(Collectors.toList());
    Collections.shuffle(ranks, random);
    return ranks.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Asking the library for each member would take 5,000 steps a member. */
  @ParameterizedTest
  @CsvSource({
    "all,3",
    "reversed,5",
    "rotated,5",
    "column,3",
    "slabs,20",
    "some,30",
    "sparse,30",
    "transposed,120"
  })
  void stepsGrowNoFasterThanTheWorld(String name, int stepsPerRank) {
    for (int size : new int[] {RANKS, 10 * RANKS}) {
      int[] group = shape(name, size);
      Library library = new Library(group, size, true);
      assertThat(Arrays.equals(new Members(group.length).worldRanks(library), group)).isTrue();
      assertThat(library.steps).as("of %d", size).isLessThan((long) stepsPerRank * size);
    }
  }

  @Test
  void messagesToAllPeersInAnyOrderCostLittleMore() {
    int[] group = shape("reversed", RANKS);
    Library library = new Library(group, RANKS, true);
    Members members = new Members(RANKS);
    for (int peer : shape("shuffled", RANKS)) {
      assertThat(members.worldRank(peer, library)).isEqualTo(group[peer]);
    }
    assertThat(library.steps).isLessThan(50L * RANKS);
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 200})
  void aGroupInNoOrderPaysOnlyForItsPeers(int peers) {
    int[] group = shape("shuffled", RANKS);
    Library library = new Library(group, RANKS, true);
    Members members = new Members(RANKS);
    for (int message = 0; message < 10 * peers; message++) {
      int peer = message % peers * 37;
      assertThat(members.worldRank(peer, library)).isEqualTo(group[peer]);
    }
    assertThat(library.steps).isLessThan(2L * peers * RANKS);
  }

  @Test
  void aLibraryThatDoesNotSearchIsAskedOnceForEachMember() {
    int[] group = shape("shuffled", RANKS);
    Library library = new Library(group, RANKS, false);
    assertThat(new Members(RANKS).worldRanks(library)).isEqualTo(group);
    assertThat(library.steps).isEqualTo(RANKS);
  }

  @Test
  void groupsChosenFromTheWorldNeedNoLibrary() {
    int[] order = shape("shuffled", RANKS);
    Library library = new Library(order, RANKS, true);
    Members world = Members.ofWorld(RANKS);
    assertThat(world.translate(order, library, world.select(order), library))
        .isEqualTo(shape("all", RANKS));
    assertThat(library.steps).isZero();
  }

  @Test
  void theLibraryTranslatesToAGroupInNoOrderOrWithStrangers() {
    for (int[] group : List.of(shape("shuffled", RANKS), new int[] {3, Members.OUTSIDE})) {
      Library library = new Library(group, RANKS, true);
      Members other = new Members(group.length);
      assertThat(Members.ofWorld(RANKS).translate(shape("all", RANKS), library, other, library))
          .isNull();
      assertThat(library.steps).isLessThan(256L * RANKS);
    }
  }

  @Test
  void translationsAgreeWithLists() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      int size = 1 + random.nextInt(200);
      int[] from = Arrays.copyOf(shuffled(size, random), 1 + random.nextInt(size));
      int[] to = Arrays.copyOf(shuffled(size, random), random.nextInt(size + 1));
      from[random.nextInt(from.length)] = Members.OUTSIDE;
      List<Integer> others = Arrays.stream(to).boxed().toList();
      // Enough questions to be worth a sweep.
      int[] asked = random.ints(100, 0, from.length).toArray();
      assertThat(
              new Members(from.length)
                  .translate(
                      asked,
                      new Library(from, size, true),
                      new Members(to.length),
                      new Library(to, size, true)))
          .isEqualTo(
              Arrays.stream(asked)
                  .map(member -> others.indexOf(from[member]))
                  .map(found -> found < 0 ? Ranks.NO_RANK : found)
                  .toArray());
    }
  }
}
