package io.gangway.benchmarks;

import static io.gangway.benchmarks.MessageTwins.POLLED;
import static io.gangway.benchmarks.MessageTwins.POLLED_ONE_BY_ONE;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.benchmarks.Comparison.Loop;
import io.gangway.benchmarks.Comparison.StyledLoop;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;

/** Messages and collectives as a program would write them, each beside its twin in C. */
final class MessageCases {
  private static final int BATCH = 64;

  private final Communicator world;
  private final Comparison comparison;
  private final DoubleBuffer first = Buffers.doubles(1 << 20);
  private final DoubleBuffer second = Buffers.doubles(1 << 20);
  private final Data answer = direct(first, Double.BYTES);

  MessageCases(Communicator world, Comparison comparison) {
    this.world = world;
    this.comparison = comparison;
  }

  void pingPong(int bytes, double target) {
    pingPong("Ping-pong", direct(first, bytes), target);
  }

  /** C sends from native memory, and copies nothing. */
  void arrayPingPong(String name, int bytes, double target) {
    pingPong(name, Data.of(new double[bytes / Double.BYTES]), target);
  }

  private void pingPong(String name, Data data, double target) {
    int count = (int) data.count();
    comparison.measure(
        name + ", " + Samples.size(data.byteSize()),
        2,
        target,
        List.of(times -> pingPong(world, data, times)),
        comparison.natively(
            POLLED, (style, times) -> MessageTwins.pingPong(first, count, style, times)));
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

  /** Rank 0 sends several messages at once, and rank 1 answers when it has them all. */
  void stream(int inFlight, int bytes, double target) {
    int count = bytes / Double.BYTES;
    Data[] slots = new Data[inFlight];
    Arrays.setAll(slots, i -> Data.of(first).slice((long) i * count, count));
    comparison.measure(
        "Per message, " + inFlight + " in flight, " + Samples.size(bytes),
        inFlight,
        target,
        List.of(times -> stream(slots, times)),
        comparison.natively(
            POLLED_ONE_BY_ONE,
            (style, times) -> MessageTwins.stream(first, count, inFlight, style, times)));
  }

  private void stream(Data[] slots, int times) {
    boolean sends = world.rank() == 0;
    Request[] requests = new Request[slots.length];
    for (int i = 0; i < times; i++) {
      for (int j = 0; j < slots.length; j++) {
        requests[j] = sends ? world.sendAsync(slots[j], 1, 0) : world.receiveAsync(slots[j], 0, 0);
      }
      Request.awaitAll(requests);
      acknowledge();
    }
  }

  /** The exchange of {@link #stream}, with persistent requests in a {@link RequestBatch}. */
  void batch(double target) {
    try (RequestBatch batch = RequestBatch.of(persistentStream())) {
      measureBatch(
          "RequestBatch of " + BATCH,
          target,
          times -> {
            for (int i = 0; i < times; i++) {
              batch.start().await();
              acknowledge();
            }
          });
    }
  }

  /** The exchange of {@link #stream}, with persistent requests that start together. */
  void startAll(double target) {
    PersistentRequest[] requests = persistentStream();
    measureBatch(
        "Persistent, " + BATCH + " in one startAll",
        target,
        times -> {
          for (int i = 0; i < times; i++) {
            Request.awaitAll(PersistentRequest.startAll(requests));
            acknowledge();
          }
        });
    Arrays.stream(requests).forEach(PersistentRequest::close);
  }

  private PersistentRequest[] persistentStream() {
    Data all = Data.of(first);
    PersistentRequest[] requests = new PersistentRequest[BATCH];
    Arrays.setAll(
        requests,
        i ->
            world.rank() == 0
                ? world.sendInit(all.slice(i, 1), 1, 0)
                : world.receiveInit(all.slice(i, 1), 0, 0));
    return requests;
  }

  private void measureBatch(String name, double target, Loop java) {
    comparison.measure(
        name + ", 8 B",
        BATCH,
        target,
        List.of(java),
        comparison.natively(
            POLLED_ONE_BY_ONE, (style, times) -> MessageTwins.batch(first, BATCH, style, times)));
  }

  private void acknowledge() {
    if (world.rank() == 0) {
      world.receive(answer, 1, 0);
    } else {
      world.send(answer, 0, 0);
    }
  }

  void persistentPingPong(int bytes, double target) {
    Data data = direct(first, bytes);
    int count = (int) data.count();
    int rank = world.rank();
    try (PersistentRequest send = world.sendInit(data, 1 - rank, 0);
        PersistentRequest receive = world.receiveInit(data, 1 - rank, 0)) {
      comparison.measure(
          "Persistent ping-pong, " + Samples.size(bytes),
          2,
          target,
          List.of(
              times -> {
                for (int i = 0; i < 2 * times; i++) {
                  (i % 2 == rank ? send : receive).start().await();
                }
              }),
          comparison.natively(
              POLLED,
              (style, times) -> MessageTwins.persistentPingPong(first, count, style, times)));
    }
  }

  void allReduce(int bytes, double target) {
    Data input = direct(first, bytes);
    Data result = direct(second, bytes);
    measureCollective(
        "Allreduce",
        bytes,
        target,
        times -> {
          for (int i = 0; i < times; i++) {
            world.allReduce(input, result, Op.SUM);
          }
        },
        (style, times) ->
            MessageTwins.allReduce(first, second, bytes / Double.BYTES, style, times));
  }

  /** The root alternates, so that neither rank can run ahead. */
  void broadcast(int bytes, double target) {
    Data data = direct(first, bytes);
    measureCollective(
        "Broadcast",
        bytes,
        target,
        times -> {
          for (int i = 0; i < times; i++) {
            world.broadcast(data, i % 2);
          }
        },
        (style, times) -> MessageTwins.broadcast(first, bytes / Double.BYTES, style, times));
  }

  void allToAll(int bytes, double target) {
    Data out = direct(first, 2 * bytes);
    Data in = direct(second, 2 * bytes);
    measureCollective(
        "Alltoall",
        bytes,
        target,
        times -> {
          for (int i = 0; i < times; i++) {
            world.allToAll(out, in);
          }
        },
        (style, times) -> MessageTwins.allToAll(first, second, bytes / Double.BYTES, style, times));
  }

  private void measureCollective(String name, int bytes, double target, Loop java, StyledLoop c) {
    comparison.measure(
        name + ", " + Samples.size(bytes),
        1,
        target,
        List.of(java),
        comparison.natively(POLLED, c));
  }

  private static Data direct(DoubleBuffer buffer, int bytes) {
    return Data.of(buffer).slice(0, bytes / Double.BYTES);
  }
}
