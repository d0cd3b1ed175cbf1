package io.gangway.benchmarks;

import io.gangway.internal.communicators.Directory;
import io.gangway.internal.communicators.Members;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Counts the steps that it takes to find the world ranks of simulated groups, in a library that
 * walks through a group for each rank as Open MPI does. It needs no MPI.
 */
public final class RanksSuite {
  private static final int RANKS = 10_000;
  private static final int NEIGHBOURS = 6;

  private static final class Library implements Directory {
    private final int[] group;
    private long steps;

    Library(int[] group) {
      this.group = group;
    }

    @Override
    public int guess(int member) {
      steps++;
      return group[member];
    }

    @Override
    public boolean is(int member, int worldRank) {
      steps++;
      return group[member] == worldRank;
    }

    @Override
    public int search(int member) {
      steps += group[member] + 1;
      return group[member];
    }
  }

  private RanksSuite() {}

  public static void main(String[] args) {
    Random random = new Random(1);
    List<Integer> shuffled = new ArrayList<>(all().boxed().toList());
    Collections.shuffle(shuffled, random);
    System.out.println("Steps to find world ranks, in a world of " + RANKS + ".\n");
    System.out.println("| Group | The library alone | Gangway, all members | Gangway, six peers |");
    System.out.println("|---|--:|--:|--:|");
    row("All ranks in order", all());
    row("Every tenth rank", all().filter(rank -> rank % 10 == 0));
    row("All ranks, shuffled", shuffled.stream().mapToInt(Integer::intValue));
  }

  private static IntStream all() {
    return IntStream.range(0, RANKS);
  }

  private static void row(String name, IntStream ranks) {
    int[] group = ranks.toArray();
    int size = group.length;
    Members few = new Members(size);
    System.out.printf(
        Locale.ROOT,
        "| %s | %,d | %,d | %,d |%n",
        name,
        steps(group, library -> IntStream.range(0, size).forEach(library::search)),
        steps(group, library -> new Members(size).worldRanks(library)),
        steps(
            group,
            library ->
                IntStream.range(0, NEIGHBOURS)
                    .forEach(peer -> few.worldRank(size / 2 + peer, library))));
  }

  private static long steps(int[] group, Consumer<Library> work) {
    Library library = new Library(group);
    work.accept(library);
    return library.steps;
  }
}
