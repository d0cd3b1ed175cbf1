package io.gangway.analysis.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The job's communicators, numbered alike for all ranks. */
public final class Communicators {
  /** What the members of a communicator agree on without a message. */
  public record Lineage(int parent, String tag, Set<Group> groups) {}

  private record Identity(Lineage lineage, int occurrence) {}

  private final Map<Identity, Integer> numbers = new HashMap<>();
  private final List<Lineage> lineages = new ArrayList<>();
  private final Map<Integer, String> names = new HashMap<>();

  /** Returns the number of the communicator that followed {@code occurrence} others like it. */
  public int number(Lineage lineage, int occurrence) {
    return numbers.computeIfAbsent(
        new Identity(lineage, occurrence),
        added -> {
          lineages.add(lineage);
          return lineages.size() - 1;
        });
  }

  /** Names a communicator. */
  public void setName(int comm, String name) {
    names.put(comm, name);
  }

  /** Returns the user's name for a communicator, or one made from its number. */
  public String name(int comm) {
    return names.getOrDefault(comm, comm < 0 ? "an unknown communicator" : "communicator " + comm);
  }

  /** Returns what a communicator was made from, and its groups. */
  public Lineage lineage(int comm) {
    return lineages.get(comm);
  }

  /** Tells whether the communicator joins two groups. */
  public boolean isInter(int comm) {
    return lineages.get(comm).groups.size() > 1;
  }

  /** Returns the world ranks of all members, ascending, with -1 first if some are outside it. */
  public int[] members(int comm) {
    return lineages.get(comm).groups.stream()
        .flatMapToInt(Group::members)
        .sorted()
        .distinct()
        .toArray();
  }
}
