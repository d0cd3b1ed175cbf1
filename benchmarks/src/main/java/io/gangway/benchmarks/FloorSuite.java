package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Mpi;
import java.nio.DoubleBuffer;

/** What bare JNI costs on this machine: Java loops that call MPI with no binding in between. */
public final class FloorSuite {
  private FloorSuite() {}

  public static void main(String[] args) {
    Mpi.run(FloorSuite::run);
  }

  private static void run(Mpi mpi) {
    Comparison comparison = new Comparison(mpi, "bare JNI");
    int rank = mpi.world().rank();
    DoubleBuffer first = Buffers.doubles(MessageTwins.WINDOW);
    DoubleBuffer second = Buffers.doubles(1);
    comparison.measure(
        "Bare ping-pong",
        Double.BYTES,
        2,
        0,
        times -> mpi.callNative(() -> pingPong(rank, times)),
        times -> MessageTwins.pingPong(first, null, 1, false, times),
        times -> MessageTwins.pingPong(first, null, 1, true, times));
    comparison.measure(
        "Bare per message, 64 in flight",
        Double.BYTES,
        MessageTwins.WINDOW,
        0,
        times -> mpi.callNative(() -> stream(rank, times)),
        times -> MessageTwins.stream(first, 1, false, times),
        times -> MessageTwins.stream(first, 1, true, times));
    comparison.measure(
        "Bare allreduce",
        Double.BYTES,
        1,
        0,
        times -> mpi.callNative(() -> allReduce(times)),
        times -> MessageTwins.allReduce(first, second, 1, false, times),
        times -> MessageTwins.allReduce(first, second, 1, true, times));
  }

  private static void pingPong(int rank, int times) {
    for (int i = 0; i < 2 * times; i++) {
      pass(i % 2, rank);
    }
  }

  private static void stream(int rank, int times) {
    for (int i = 0; i < times; i++) {
      for (int slot = 0; slot < MessageTwins.WINDOW; slot++) {
        MessageTwins.bareStart(rank == 0, slot);
      }
      MessageTwins.bareWaitAll();
      pass(1, rank);
    }
  }

  private static void allReduce(int times) {
    for (int i = 0; i < times; i++) {
      MessageTwins.bareAllReduce();
    }
  }

  private static void pass(int sender, int rank) {
    if (rank == sender) {
      MessageTwins.bareSend(1 - rank);
    } else {
      MessageTwins.bareReceive(1 - rank);
    }
  }
}
