package io.gangway.analysis.model;

import java.util.List;
import java.util.stream.IntStream;

/** The world ranks of a communicator's members, as runs of equal stride. */
public record Group(List<Run> runs) {
  /** {@code count} members from index {@code index} on: {@code first}, then steps of a stride. */
  public record Run(int index, int first, int stride, int count) {}

  /** Returns the number of members. */
  public int size() {
    if (runs.isEmpty()) {
      return 0;
    }
    Run last = runs.get(runs.size() - 1);
    return last.index + last.count;
  }

  /** Returns the world rank of a member, which is negative for a process of another world. */
  public int worldRank(int index) {
    Run run = runs.get(Table.firstWhere(1, runs.size(), next -> runs.get(next).index > index) - 1);
    return run.first + (index - run.index) * run.stride;
  }

  /** Returns the members' world ranks. */
  public IntStream members() {
    return IntStream.range(0, size()).map(this::worldRank);
  }
}
