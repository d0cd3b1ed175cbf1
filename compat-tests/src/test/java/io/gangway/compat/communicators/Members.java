package io.gangway.compat.communicators;

import io.gangway.Communicator;
import io.gangway.Data;
import java.util.stream.IntStream;

/** Finds out who is in a communicator by using it. */
final class Members {
  private Members() {}

  /** The labels that the ranks pass, in rank order; the other side's on an inter-communicator. */
  static int[] of(Communicator comm, int label) {
    int[] labels = new int[comm.isInter() ? comm.remoteSize() : comm.size()];
    comm.allGather(Data.of(new int[] {label}), Data.of(labels));
    return labels;
  }

  static int[] upTo(int size) {
    return IntStream.range(0, size).toArray();
  }

  static int[] downFrom(int size) {
    return IntStream.range(0, size).map(rank -> size - 1 - rank).toArray();
  }

  static int[] withParity(int size, int parity) {
    return IntStream.range(0, size).filter(rank -> rank % 2 == parity).toArray();
  }

  /** An inter-communicator between the first {@code low} ranks and the others. */
  static Communicator twoSides(Communicator world, int low) {
    boolean isLow = world.rank() < low;
    try (Communicator side = world.split(isLow ? 0 : 1, 0)) {
      return side.createInter(0, world, isLow ? low : 0, 7);
    }
  }
}
