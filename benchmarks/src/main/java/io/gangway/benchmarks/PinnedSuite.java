package io.gangway.benchmarks;

import io.gangway.Mpi;

/** Large arrays, in a JVM that pins them. */
public final class PinnedSuite {
  private PinnedSuite() {}

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          if (!Mpi.pinsArrays()) {
            throw new IllegalStateException("this JVM does not pin arrays");
          }
          MessageCases cases = new MessageCases(mpi.world(), new Comparison(mpi));
          for (int bytes : new int[] {1 << 20, 4 << 20}) {
            cases.arrayPingPong("double[] pinned " + args[0], bytes, 1.05);
          }
        });
  }
}
