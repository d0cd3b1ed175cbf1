package io.gangway.benchmarks;

import io.gangway.Data;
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
          MessagesSuite suite = new MessagesSuite(mpi, "arrays pinned " + args[0]);
          for (int bytes : new int[] {1 << 20, 4 << 20}) {
            suite.pingPong(
                "Pinned double[]", Data.of(new double[bytes / Double.BYTES]), 1.05, null);
          }
        });
  }
}
