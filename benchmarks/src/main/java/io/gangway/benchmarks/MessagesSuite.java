package io.gangway.benchmarks;

import static io.gangway.benchmarks.Table.NO_TARGET;

import io.gangway.Mpi;

/** The sizes and collectives that {@link CoreSuite} leaves out. */
public final class MessagesSuite {
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;
  private static final double LONG_TARGET = 1.03;

  private MessagesSuite() {}

  public static void main(String[] args) {
    Mpi.run(mpi -> run(new MessageCases(mpi.world(), new Comparison(mpi))));
  }

  private static void run(MessageCases cases) {
    cases.pingPong(KIB, NO_TARGET);
    cases.pingPong(16 * KIB, NO_TARGET);
    for (int bytes : new int[] {64 * KIB, MIB, 4 * MIB}) {
      cases.pingPong(bytes, LONG_TARGET);
    }
    cases.arrayPingPong("double[] ping-pong", KIB, 1.35);
    cases.stream(64, 64 * KIB, LONG_TARGET);
    cases.persistentPingPong(MIB, 1.05);
    cases.broadcast(8, NO_TARGET);
    cases.allToAll(8, NO_TARGET);
    for (int bytes : new int[] {64 * KIB, MIB}) {
      cases.allReduce(bytes, LONG_TARGET);
      cases.broadcast(bytes, LONG_TARGET);
      cases.allToAll(bytes, LONG_TARGET);
    }
  }
}
