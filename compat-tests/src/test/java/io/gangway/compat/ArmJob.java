package io.gangway.compat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Group;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.Status;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/**
 * Crosses the shim in each of its ways. It uses no test library, whose classes load slowly under
 * qemu.
 */
public final class ArmJob {
  private ArmJob() {}

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          int other = 1 - world.rank();
          messages(world, other);
          twoThreads(world, other);
          expect(3.0, world.allReduce(1.0 + world.rank(), Op.SUM));
          expect(-6, world.allReduce(world.rank() == 0 ? 2 : -3, Op.ofInts((a, b) -> a * b)));
          try (Communicator reversed = world.split(0, other);
              Group theirs = reversed.group();
              Group all = world.group()) {
            expect("[1, 0]", Arrays.toString(theirs.ranksIn(all)));
          }
          System.out.println("rank " + world.rank() + " on " + System.getProperty("os.arch"));
        });
  }

  private static void messages(Communicator world, int other) {
    double[] out = new double[100_000];
    Arrays.fill(out, world.rank() + 0.5);
    DoubleBuffer in = Buffers.doubles(out.length + 1);
    Request receive =
        world.receiveAsync(Data.of(in), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
    world.send(Data.of(out), other, 7);
    Status status = receive.await();
    expect(other, status.source());
    expect(7, status.tag());
    expect(8L * out.length, status.byteSize());
    expect(other + 0.5, in.get(out.length - 1));

    Request tooShort = world.receiveAsync(Data.of(new int[1]), other, 8);
    world.send(Data.of(new int[2]), other, 8);
    try {
      throw new AssertionError("a message that was too long gave " + tooShort.await());
    } catch (MpiException e) {
      expect(ErrorClass.TRUNCATE, e.errorClass());
    }
  }

  private static void twoThreads(Communicator world, int other) {
    CompletableFuture<Void> sender =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 100; i++) {
                world.send(Data.of(new int[] {i}), other, 9);
              }
            });
    int[] value = new int[1];
    for (int i = 0; i < 100; i++) {
      world.receive(Data.of(value), other, 9);
      expect(i, value[0]);
    }
    sender.join();
  }

  private static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError("expected " + expected + ", but got " + actual);
    }
  }
}
