package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Mpi;
import java.nio.DoubleBuffer;
import java.util.List;
import mpi.MPI;

/** {@link MpjPingPong} beside C, which sends from native memory. */
public final class MpjSuite {
  private MpjSuite() {}

  public static void main(String[] args) {
    MPI.Init(args);
    Comparison comparison = new Comparison(Mpi.current().orElseThrow());
    for (int bytes : MpjPingPong.BYTES) {
      double[] array = new double[bytes / Double.BYTES];
      DoubleBuffer direct = Buffers.doubles(array.length);
      comparison.measure(
          "Ping-pong, " + Samples.size(bytes),
          2,
          1.3,
          List.of(times -> MpjPingPong.run(array, times)),
          comparison.natively(
              MessageTwins.POLLED,
              (style, times) -> MessageTwins.pingPong(direct, array.length, style, times)));
    }
    Communicator world = Mpi.current().orElseThrow().world();
    new MessageCases(world, comparison)
        .arrayPingPong("An array through io.gangway", Double.BYTES, 1.3);
    new FloorCases(world, comparison).pingPong();
    MPI.Finalize();
  }
}
