package io.gangway.internal.communicators;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.internal.report.Ranks;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the steps of a library that works as Open MPI does, on simulated groups. */
class MembersTest {
  private static final int RANKS = 10_000;

  private static final class Library implements Directory {
    private final int[] group;
    private final int worldSize;
    private final IntUnaryOperator guesses;
    long steps;

    Library(int[] group, int worldSize) {
      this(group, worldSize, member -> group[member]);
    }

    Library(int[] group, int worldSize, IntUnaryOperator guesses) {
      this.group = group;
      this.worldSize = worldSize;
      this.guesses = guesses;
    }

    @Override
    public int guess(int member) {
      return guesses.applyAsInt(member);
    }

    @Override
    public boolean is(int member, int worldRank) {
      steps++;
      return group[member] == worldRank;
    }

    @Override
    public int search(int member) {
      steps += group[member] == Members.OUTSIDE ? worldSize : group[member] + 1;
      return group[member];
    }
  }

  private static int[] shape(String name, int size) {
    Random random = new Random(5);
    IntStream all = IntStream.range(0, size);
    return switch (name) {
      case "all" -> all.toArray();
      case "reversed" -> all.map(rank -> size - 1 - rank).toArray();
      case "some" -> all.filter(rank -> random.nextBoolean()).toArray();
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
  @ValueSource(strings = {"all", "reversed", "some", "shuffled"})
  void aMemberTakesOneStepInAnyOrder(String name) {
    int[] group = shape(name, RANKS);
    Library library = new Library(group, RANKS);
    assertThat(Arrays.equals(new Members(group.length).worldRanks(library), group)).isTrue();
    assertThat(library.steps).isEqualTo(group.length);
  }

  @Test
  void messagesPayOnlyForTheirPeersAndOnlyOnce() {
    int[] group = shape("shuffled", RANKS);
    Library library = new Library(group, RANKS);
    Members members = new Members(RANKS);
    for (int message = 0; message < 2000; message++) {
      int peer = message % 200 * 37;
      assertThat(members.worldRank(peer, library)).isEqualTo(group[peer]);
    }
    assertThat(library.steps).isEqualTo(200);
  }

  @Test
  void wrongAndMissingGuessesAreNeverBelieved() {
    int[] group = shape("shuffled", 500);
    group[7] = Members.OUTSIDE;
    Random random = new Random(3);
    Library library = new Library(group, 500, member -> random.nextInt(1000) - 250);
    assertThat(new Members(group.length).worldRanks(library)).isEqualTo(group);
  }

  @Test
  void groupsChosenFromTheWorldNeedNoLibrary() {
    int[] order = shape("shuffled", RANKS);
    Library library = new Library(order, RANKS);
    Members world = Members.ofWorld(RANKS);
    assertThat(world.translate(order, library, world.select(order), library))
        .isEqualTo(shape("all", RANKS));
    assertThat(library.steps).isZero();
  }

  @Test
  void translatingToAGroupInNoOrderTakesAStepAMember() {
    int[] order = shape("shuffled", RANKS);
    Library library = new Library(order, RANKS);
    assertThat(Members.ofWorld(RANKS).translate(order, library, new Members(RANKS), library))
        .isEqualTo(shape("all", RANKS));
    assertThat(library.steps).isEqualTo(RANKS);
  }

  @Test
  void theLibraryTranslatesToAGroupWithStrangers() {
    Library library = new Library(new int[] {3, Members.OUTSIDE}, RANKS);
    assertThat(
            Members.ofWorld(RANKS).translate(shape("all", RANKS), library, new Members(2), library))
        .isNull();
  }

  @Test
  void aGroupOfStrangersCostsOneSearchBeforeTheLibraryIsAsked() {
    Library library =
        new Library(IntStream.range(0, RANKS).map(i -> Members.OUTSIDE).toArray(), RANKS);
    Members strangers = new Members(RANKS);
    assertThat(Members.ofWorld(RANKS).translate(shape("all", RANKS), library, strangers, library))
        .isNull();
    assertThat(strangers.areInWorld(library)).isFalse();
    assertThat(library.steps).isEqualTo(RANKS);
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
      // Enough questions to be worth learning all.
      int[] asked = random.ints(100, 0, from.length).toArray();
      assertThat(
              new Members(from.length)
                  .translate(
                      asked,
                      new Library(from, size),
                      new Members(to.length),
                      new Library(to, size)))
          .isEqualTo(
              Arrays.stream(asked)
                  .map(member -> others.indexOf(from[member]))
                  .map(found -> found < 0 ? Ranks.NO_RANK : found)
                  .toArray());
    }
  }
}
