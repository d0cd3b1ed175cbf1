package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Latency, bandwidth, message rate and collectives, on direct buffers and arrays. */
public final class MessagesSuite {
  private static final int KIB = 1 << 10;
  private static final int MIB = 1 << 20;
  private static final int LARGE = 64 * KIB;

  private final Communicator world;
  private final Comparison comparison;
  private final DoubleBuffer first = Buffers.doubles(MIB);
  private final DoubleBuffer second = Buffers.doubles(MIB);

  MessagesSuite(Mpi mpi, String title) {
    world = mpi.world();
    comparison = new Comparison(mpi, title);
  }

  public static void main(String[] args) {
    Mpi.run(mpi -> new MessagesSuite(mpi, "messages").runAll());
  }

  private void runAll() {
    for (int bytes : new int[] {8, KIB, 16 * KIB, LARGE, MIB, 4 * MIB}) {
      pingPong("Ping-pong", direct(first, bytes), target(bytes, 1.15), null);
    }
    stream(8, 1.25);
    stream(LARGE, 1.03);
    batch();
    for (int bytes : new int[] {8, LARGE, MIB}) {
      collectives(bytes);
    }
    persistent(8, 1.2);
    persistent(MIB, 1.05);
    pingPong("Staged double[]", Data.of(new double[1]), 1.35, null);
    pingPong("Staged double[]", Data.of(new double[KIB / Double.BYTES]), 1.35, null);
    if (!Mpi.pinsArrays()) {
      for (int bytes : new int[] {MIB, 4 * MIB}) {
        Data array = Data.of(new double[bytes / Double.BYTES]);
        pingPong("Staged double[] against C with two copies", array, 1.0, second);
      }
    }
  }

  private static double target(int bytes, double atEightBytes) {
    return bytes >= LARGE ? 1.03 : bytes == 8 ? atEightBytes : 0;
  }

  private static Data direct(DoubleBuffer buffer, int bytes) {
    return Data.of(buffer).slice(0, bytes / Double.BYTES);
  }

  void pingPong(String name, Data data, double target, @Nullable Buffer home) {
    int count = (int) data.count();
    comparison.measure(
        name,
        data.byteSize(),
        2,
        target,
        times -> pingPong(data, times),
        times -> MessageTwins.pingPong(first, home, count, false, times),
        times -> MessageTwins.pingPong(first, home, count, true, times));
  }

  private void pingPong(Data data, int times) {
    pingPong(world, data, times);
  }

  static void pingPong(Communicator world, Data data, int times) {
    int rank = world.rank();
    for (int i = 0; i < 2 * times; i++) {
      if (i % 2 == rank) {
        world.send(data, 1 - rank, 0);
      } else {
        world.receive(data, 1 - rank, 0);
      }
    }
  }

  private void stream(int bytes, double target) {
    int count = bytes / Double.BYTES;
    Data[] slots = new Data[MessageTwins.WINDOW];
    Arrays.setAll(slots, i -> Data.of(first).slice((long) i * count, count));
    Data answer = direct(first, Double.BYTES);
    comparison.measure(
        "Per message, 64 in flight",
        bytes,
        slots.length,
        target,
        times -> stream(slots, answer, times),
        times -> MessageTwins.stream(first, count, false, times),
        times -> MessageTwins.stream(first, count, true, times));
  }

  private void stream(Data[] slots, Data answer, int times) {
    boolean sends = world.rank() == 0;
    Request[] requests = new Request[slots.length];
    for (int i = 0; i < times; i++) {
      for (int j = 0; j < slots.length; j++) {
        requests[j] = sends ? world.sendAsync(slots[j], 1, 0) : world.receiveAsync(slots[j], 0, 0);
      }
      Request.awaitAll(requests);
      acknowledge(answer);
    }
  }

  /** The same exchange as {@link #stream}, with persistent requests that start together. */
  private void batch() {
    boolean sends = world.rank() == 0;
    Data all = Data.of(first);
    PersistentRequest[] batch = new PersistentRequest[MessageTwins.WINDOW];
    Arrays.setAll(
        batch,
        i ->
            sends
                ? world.sendInit(all.slice(i, 1), 1, 0)
                : world.receiveInit(all.slice(i, 1), 0, 0));
    Data answer = direct(first, Double.BYTES);
    comparison.measure(
        "Per message, 64 in one startAll",
        Double.BYTES,
        batch.length,
        0,
        times -> {
          for (int i = 0; i < times; i++) {
            Request.awaitAll(PersistentRequest.startAll(batch));
            acknowledge(answer);
          }
        },
        times -> MessageTwins.batch(first, false, times),
        times -> MessageTwins.batch(first, true, times));
    try (RequestBatch whole = RequestBatch.of(batch)) {
      comparison.measure(
          "Per message, 64 in a RequestBatch",
          Double.BYTES,
          batch.length,
          1.10,
          times -> {
            for (int i = 0; i < times; i++) {
              whole.start().await();
              acknowledge(answer);
            }
          },
          times -> MessageTwins.batch(first, false, times),
          times -> MessageTwins.batch(first, true, times));
    }
  }

  private void acknowledge(Data answer) {
    if (world.rank() == 0) {
      world.receive(answer, 1, 0);
    } else {
      world.send(answer, 0, 0);
    }
  }

  private void persistent(int bytes, double target) {
    Data data = direct(first, bytes);
    int count = (int) data.count();
    int rank = world.rank();
    try (PersistentRequest send = world.sendInit(data, 1 - rank, 0);
        PersistentRequest receive = world.receiveInit(data, 1 - rank, 0)) {
      comparison.measure(
          "Persistent ping-pong",
          bytes,
          2,
          target,
          times -> {
            for (int i = 0; i < 2 * times; i++) {
              (i % 2 == rank ? send : receive).start().await();
            }
          },
          times -> MessageTwins.persistentPingPong(first, count, false, times),
          times -> MessageTwins.persistentPingPong(first, count, true, times));
    }
  }

  private void collectives(int bytes) {
    int count = bytes / Double.BYTES;
    Data input = direct(first, bytes);
    Data result = direct(second, bytes);
    comparison.measure(
        "Allreduce",
        bytes,
        1,
        target(bytes, 1.15),
        times -> {
          for (int i = 0; i < times; i++) {
            world.allReduce(input, result, Op.SUM);
          }
        },
        times -> MessageTwins.allReduce(first, second, count, false, times),
        times -> MessageTwins.allReduce(first, second, count, true, times));
    // The root alternates, so that neither rank can run ahead.
    comparison.measure(
        "Broadcast",
        bytes,
        1,
        target(bytes, 0),
        times -> {
          for (int i = 0; i < times; i++) {
            world.broadcast(input, i % 2);
          }
        },
        times -> MessageTwins.broadcast(first, count, false, times),
        times -> MessageTwins.broadcast(first, count, true, times));
    Data out = direct(first, 2 * bytes);
    Data in = direct(second, 2 * bytes);
    comparison.measure(
        "Alltoall",
        bytes,
        1,
        target(bytes, 0),
        times -> {
          for (int i = 0; i < times; i++) {
            world.allToAll(out, in);
          }
        },
        times -> MessageTwins.allToAll(first, second, count, false, times),
        times -> MessageTwins.allToAll(first, second, count, true, times));
  }
}
