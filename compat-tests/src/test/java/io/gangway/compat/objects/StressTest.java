package io.gangway.compat.objects;

import static io.gangway.compat.objects.Samples.along;
import static io.gangway.compat.objects.Samples.bytes;
import static io.gangway.compat.objects.Samples.perRank;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.RequestScope;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Threads send numbered messages round a ring, and others receive them in randomly chosen ways that
 * give up after a moment, while a further thread runs collectives. Every message must arrive once,
 * whole and in order. The seed fixes each thread's choices, but not how the threads interleave.
 */
public final class StressTest {
  private static final int MESSAGES = 150;
  private static final int COLLECTIVES = 40;

  /** Pauses and time-outs are alike, so that many messages come just as a receive gives up. */
  private static final int LONGEST_MICROS = 3_000;

  /** After this time without a message, the missing ones count as lost. */
  private static final long LOST_NANOS = TimeUnit.SECONDS.toNanos(20);

  /**
   * One sender's messages, whose tag is the lane's index, and the threads that compete for them.
   */
  private record Lane(boolean objects, int receivers) {}

  private static final List<Lane> LANES =
      List.of(new Lane(true, 1), new Lane(true, 2), new Lane(false, 1), new Lane(false, 2));

  @AlsoOnUcx
  @MpiTest(ranks = {2, 3})
  void everyMessageArrivesOnceAndInOrder(Mpi mpi, Communicator world) throws Exception {
    run(mpi, world, 1);
  }

  @MpiTest(environment = "GANGWAY_THREAD_LEVEL=multiple")
  void alsoAtThreadLevelMultiple(Mpi mpi, Communicator world) throws Exception {
    run(mpi, world, 2);
  }

  @MpiTest(environment = "GANGWAY_PROGRESS=manual", libraries = OnePerFamily.class)
  void alsoWithoutTheEngine(Mpi mpi, Communicator world) throws Exception {
    run(mpi, world, 3);
  }

  /** The whole test, for a job with any options. Every rank calls it, with the same seed. */
  public static void run(Mpi mpi, Communicator world, long seed) throws Exception {
    new Rank(mpi, world, seed).run();
  }

  private record Rank(Mpi mpi, Communicator world, long seed) {
    void run() throws Exception {
      List<Callable<Void>> tasks = new ArrayList<>();
      List<Queue<Integer>> arrived = perRank(LANES.size(), tag -> new ConcurrentLinkedQueue<>());
      SplittableRandom seeds = new SplittableRandom(31 * seed + world.rank());
      for (int lane = 0; lane < LANES.size(); lane++) {
        int tag = lane;
        SplittableRandom forSender = seeds.split();
        tasks.add(() -> send(tag, forSender));
        List<Attempt> attempts = attempts(tag);
        for (Attempt attempt : attempts) {
          assertNull(attempt.receive(100), "nothing has been sent yet");
        }
        for (int i = 0; i < LANES.get(tag).receivers(); i++) {
          SplittableRandom forReceiver = seeds.split();
          tasks.add(() -> receive(tag, attempts, forReceiver, arrived.get(tag)));
        }
      }
      tasks.add(this::runCollectives);
      world.barrier();
      runTogether(tasks);

      for (Queue<Integer> numbers : arrived) {
        assertThat(numbers.stream().sorted()).isEqualTo(perRank(MESSAGES, number -> number));
      }
      world.barrier();
      assertThat(world.tryProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG)).isEmpty();
      long start = System.nanoTime();
      while (mpi.progress().openRequests() > 0 && System.nanoTime() - start < LOST_NANOS) {
        mpi.progress().step();
      }
      assertThat(mpi.progress().openRequests()).isZero();
    }

    private List<Attempt> attempts(int tag) {
      return LANES.get(tag).objects()
          ? Attempt.onObjects(mpi, world, along(world, -1), tag)
          : Attempt.onData(mpi, world, along(world, -1), tag);
    }

    /** One in eight is long enough to wait for its receiver. Each begins with its number. */
    private byte[] message(int source, int tag, int number) {
      long key = ((seed * 1_000 + source) * 1_000 + tag) * 1_000_000 + number;
      SplittableRandom random = new SplittableRandom(key);
      int longest = random.nextInt(8) == 0 ? Attempt.MOST_BYTES : 200;
      return ByteBuffer.wrap(bytes(random.nextInt(Integer.BYTES, longest), key))
          .putInt(number)
          .array();
    }

    private Void send(int tag, SplittableRandom random) {
      int to = along(world, 1);
      boolean objects = LANES.get(tag).objects();
      try (RequestScope scope = mpi.scope()) {
        for (int number = 0; number < MESSAGES; number++) {
          LockSupport.parkNanos(MICROSECONDS.toNanos(random.nextInt(2 * LONGEST_MICROS)));
          byte[] message = message(world.rank(), tag, number);
          int way = random.nextInt(4);
          if (way == 0 && objects) {
            world.sendObject(message, to, tag);
          } else if (way == 0) {
            world.send(Data.of(message), to, tag);
          } else {
            Request sent =
                objects
                    ? world.sendObjectAsync(message, to, tag)
                    : world.sendAsync(Data.of(message), to, tag);
            if (way == 1) {
              sent.await();
            } else if (way == 2) {
              sent.toFuture().join();
            }
          }
        }
        scope.awaitAll();
      }
      return null;
    }

    private Void receive(
        int tag, List<Attempt> attempts, SplittableRandom random, Queue<Integer> arrived)
        throws Exception {
      boolean alone = LANES.get(tag).receivers() == 1;
      int latest = -1;
      long latestAt = System.nanoTime();
      while (arrived.size() < MESSAGES) {
        int way = random.nextInt(attempts.size());
        byte[] message = attempts.get(way).receive(random.nextInt(LONGEST_MICROS));
        String where = "seed " + seed + ", tag " + tag + ", way " + way + ", after " + latest;
        if (message != null) {
          int number = ByteBuffer.wrap(message).getInt();
          assertThat(number).as(where).isBetween(latest + 1, alone ? latest + 1 : MESSAGES);
          assertArrayEquals(message(along(world, -1), tag, number), message, where);
          arrived.add(number);
          latest = number;
          latestAt = System.nanoTime();
        } else if (System.nanoTime() - latestAt > LOST_NANOS) {
          throw new AssertionError(where + ": only these have arrived: " + arrived);
        }
      }
      return null;
    }

    private Void runCollectives() {
      SplittableRandom shared = new SplittableRandom(seed);
      int ranks = world.size();
      for (int i = 0; i < COLLECTIVES; i++) {
        int round = i;
        int root = shared.nextInt(ranks);
        LockSupport.parkNanos(MICROSECONDS.toNanos(shared.nextInt(6 * LONGEST_MICROS)));
        switch (shared.nextInt(4)) {
          case 0 -> assertEquals(ranks * round, world.allReduce(round, Op.SUM));
          case 1 -> assertEquals(root + round, world.broadcastObject(world.rank() + round, root));
          case 2 ->
              assertEquals(
                  perRank(ranks, rank -> rank + round),
                  world.allGatherObjects(world.rank() + round));
          default -> {
            int[] sums = IntStream.range(0, 5_000).toArray();
            world.allReduceAsync(Data.of(sums), Op.SUM).toFuture().join();
            assertArrayEquals(IntStream.range(0, sums.length).map(n -> n * ranks).toArray(), sums);
          }
        }
      }
      return null;
    }
  }

  /** Throws the first failure at once, since the other threads may then wait for ever. */
  private static void runTogether(List<Callable<Void>> tasks) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletionService<Void> ends = new ExecutorCompletionService<>(threads);
      tasks.forEach(ends::submit);
      for (int i = 0; i < tasks.size(); i++) {
        ends.take().get();
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
