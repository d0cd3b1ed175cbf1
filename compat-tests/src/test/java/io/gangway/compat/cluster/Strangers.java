package io.gangway.compat.cluster;

import io.gangway.Group;
import io.gangway.Mpi;
import io.gangway.NativeHandles;
import io.gangway.bridge.GroupCalls;
import java.util.List;
import java.util.stream.IntStream;

/** Each rank prints the world ranks that it reads from a group, before it has spoken to any. */
public final class Strangers {
  private Strangers() {}

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          try (Group all = mpi.world().group();
              Group group = all.include(2, 0, 1)) {
            long handle = NativeHandles.toC(group);
            List<Integer> read =
                IntStream.range(0, 3)
                    .mapToObj(member -> GroupCalls.guessWorldRank(handle, member))
                    .toList();
            System.out.print("rank " + mpi.world().rank() + " reads " + read + "\n");
          }
        });
  }
}
