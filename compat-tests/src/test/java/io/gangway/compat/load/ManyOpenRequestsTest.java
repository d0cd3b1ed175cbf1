package io.gangway.compat.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.RequestScope;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.compat.support.OneLibrary;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.MpiTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/**
 * A request costs the same however many are open. Each test does its work once in a hundred small
 * parts and once in one piece, which takes up to a hundred times as long if the cost is quadratic.
 *
 * <p>Messages match receives in the order of posting, and cancelling goes in that order too,
 * because the libraries themselves search their queues from the front.
 */
@Tag("slow")
class ManyOpenRequestsTest {
  private static final int PARTS = 100;
  private static final int MOST = 100_000;
  private static final int MANY = 30_000;

  /** For what involves callback threads, and so costs far more. */
  private static final int FUTURES = 5_000;

  /** Leaves room for caches, which hold a small part and not the whole. */
  private static final int TOLERATED_FACTOR = 6;

  private static final int ATTEMPTS = 3;
  private static final long CHECK_NANOS = 100_000_000;
  private static final Duration LONG = Duration.ofMinutes(1);

  private Communicator world;
  private CpuClock clock = new CpuClock();
  private long hopelessNanos;

  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(ranks = 1, libraries = OnePerFamily.class)
  private @interface OneRankTest {}

  @BeforeEach
  void keep(Communicator communicator) {
    world = communicator;
  }

  private void assertLinear(int count, IntConsumer work) {
    double factor = Double.MAX_VALUE;
    for (int attempt = 0; attempt < ATTEMPTS && factor > TOLERATED_FACTOR; attempt++) {
      hopelessNanos = Long.MAX_VALUE;
      work.accept(count / PARTS);
      clock = new CpuClock();
      for (int part = 0; part < PARTS; part++) {
        work.accept(count / PARTS);
      }
      long inParts = clock.nanos();
      hopelessNanos = 3 * TOLERATED_FACTOR * inParts;
      clock = new CpuClock();
      work.accept(count);
      factor = (double) clock.nanos() / inParts;
    }
    assertThat(factor)
        .as("CPU time with %d open, divided by that with %d at a time", count, count / PARTS)
        .isLessThanOrEqualTo(TOLERATED_FACTOR);
  }

  /** A loop that gives up once no further attempt could succeed. */
  private void repeat(int count, IntConsumer step) {
    long checkedAt = System.nanoTime();
    for (int i = 0; i < count; i++) {
      step.accept(i);
      if (System.nanoTime() - checkedAt > CHECK_NANOS) {
        checkedAt = System.nanoTime();
        assertThat(clock.nanos())
            .as("CPU nanoseconds for the first %d of %d open requests", i + 1, count)
            .isLessThan(hopelessNanos);
      }
    }
  }

  private <T> List<T> make(int count, IntFunction<T> maker) {
    List<T> made = new ArrayList<>(count);
    repeat(count, i -> made.add(maker.apply(i)));
    return made;
  }

  private void send(int value) {
    world.send(Data.of(new int[] {value}), 0, 0);
  }

  private List<Request> post(int[] values) {
    Data all = Data.of(values);
    return make(values.length, i -> world.receiveAsync(all.slice(i, 1), 0, 0));
  }

  /** Posts receives, lets the caller send to and complete each, and checks what they got. */
  private void assertLinearReceives(int count, Consumer<List<Request>> complete) {
    assertLinear(
        count,
        n -> {
          int[] values = new int[n];
          complete.accept(post(values));
          assertArrayEquals(IntStream.range(0, n).toArray(), values);
        });
  }

  private void assertLinearOneByOne(int count, Consumer<Request> wait) {
    assertLinearReceives(
        count,
        requests ->
            repeat(
                requests.size(),
                i -> {
                  send(i);
                  wait.accept(requests.get(i));
                }));
  }

  private void assertLinearAfterAllSends(Consumer<List<Request>> wait) {
    assertLinearReceives(
        MANY,
        requests -> {
          repeat(requests.size(), this::send);
          wait.accept(requests);
        });
  }

  @OneRankTest
  void await() {
    assertLinearOneByOne(MOST, Request::await);
  }

  @OneRankTest
  void awaitAny() {
    assertLinearOneByOne(MOST, request -> assertEquals(0, Request.awaitAny(request)));
  }

  @OneRankTest
  void awaitSome() {
    assertLinearOneByOne(MANY, request -> assertEquals(1, Request.awaitSome(request).length));
  }

  @OneRankTest
  void waitsWithTimeOuts() {
    assertLinearOneByOne(
        MANY,
        request -> {
          assertEquals(0, Request.awaitAny(LONG, request));
          assertTrue(Request.awaitAll(LONG, request));
        });
  }

  @OneRankTest
  void testsThatFailAndThenSucceed() {
    assertLinearReceives(
        MANY,
        requests ->
            repeat(
                requests.size(),
                i -> {
                  Request request = requests.get(i);
                  assertTrue(request.test().isEmpty());
                  assertFalse(Request.testAll(request));
                  assertEquals(Request.NONE, Request.testAny(request));
                  assertEquals(0, Request.testSome(request).length);
                  send(i);
                  while (Request.testAny(request) == Request.NONE) {
                    Thread.onSpinWait();
                  }
                }));
  }

  @OneRankTest
  void awaitAndTestInAnyOrder() {
    assertLinearAfterAllSends(
        requests -> {
          Collections.shuffle(requests, new Random(1));
          repeat(
              requests.size(),
              i -> {
                if (i % 2 == 0 || requests.get(i).test().isEmpty()) {
                  requests.get(i).await();
                }
              });
        });
  }

  @OneRankTest
  void awaitAllOfThem() {
    assertLinearAfterAllSends(Request::awaitAll);
  }

  @OneRankTest
  void awaitSomeOfThemAll() {
    assertLinearAfterAllSends(
        requests -> {
          Request[] all = requests.toArray(Request[]::new);
          for (int left = all.length; left > 0; ) {
            left -= Request.awaitSome(all).length;
          }
        });
  }

  @OneRankTest
  void cancel() {
    assertLinear(
        MANY,
        n -> {
          List<Request> requests = post(new int[n]);
          repeat(
              n,
              i -> {
                requests.get(i).cancel();
                assertTrue(requests.get(i).await().isCancelled());
              });
        });
  }

  @OneRankTest
  void closingAScope(Mpi mpi) {
    assertLinear(
        MANY,
        n -> {
          List<Request> requests;
          try (RequestScope unused = mpi.scope()) {
            requests = post(new int[n]);
          }
          repeat(n, i -> assertTrue(requests.get(i).await().isCancelled()));
        });
  }

  @OneRankTest
  void aScopeForEachSend(Mpi mpi) {
    assertLinearReceives(
        MANY,
        requests -> {
          repeat(
              requests.size(),
              i -> {
                try (RequestScope scope = mpi.scope()) {
                  world.sendAsync(Data.of(new int[] {i}), 0, 0, SendMode.SYNCHRONOUS);
                  scope.awaitAll();
                }
              });
          Request.awaitAll(requests);
        });
  }

  @OneRankTest
  void batchesOfPersistentRequests() {
    assertLinear(
        FUTURES,
        n -> {
          int[] values = new int[n];
          List<PersistentRequest> receives =
              make(n, i -> world.receiveInit(Data.of(values).slice(i, 1), 0, 0));
          List<RequestBatch> batches = make(n, i -> RequestBatch.of(receives.get(i)));
          List<Request> started = make(n, i -> batches.get(i).start());
          repeat(
              n,
              i -> {
                send(i);
                started.get(i).await();
                assertEquals(i, values[i]);
                batches.get(i).close();
                receives.get(i).close();
              });
        });
  }

  private List<CompletableFuture<Status>> futures(List<Request> requests) {
    return make(requests.size(), i -> requests.get(i).toFuture());
  }

  @OneRankTest
  void joiningFutures() {
    assertLinearReceives(
        FUTURES,
        requests -> {
          List<CompletableFuture<Status>> futures = futures(requests);
          repeat(
              futures.size(),
              i -> {
                send(i);
                futures.get(i).join();
              });
        });
  }

  @OneRankTest
  void futuresThatTheEngineCompletes() {
    assertLinearReceives(
        MANY,
        requests -> {
          List<CompletableFuture<Status>> futures = futures(requests);
          repeat(futures.size(), this::send);
          CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)).join();
        });
  }

  @OneRankTest
  void cancellingFutures() {
    assertLinear(
        MANY,
        n -> {
          List<CompletableFuture<Status>> futures = futures(post(new int[n]));
          repeat(n, i -> assertTrue(futures.get(i).cancel(false)));
        });
  }

  private void sendAndJoin(CompletableFuture<Integer> future, int value, int tag) {
    Request sent = world.sendObjectAsync(value, 0, tag);
    assertEquals(value, future.join());
    sent.await();
  }

  @MpiTest(ranks = 1, libraries = OneLibrary.class)
  void objectReceivesWithOneTag() {
    assertLinear(
        FUTURES,
        n -> {
          List<CompletableFuture<Integer>> futures =
              make(n, i -> world.receiveObjectAsync(Integer.class, 0, 0));
          repeat(n, i -> sendAndJoin(futures.get(i), i, 0));
        });
  }

  @MpiTest(ranks = 1, libraries = OneLibrary.class)
  void objectReceivesWithTheirOwnTagsLastFirst() {
    assertLinear(
        FUTURES,
        n -> {
          List<CompletableFuture<Integer>> futures =
              make(n, i -> world.receiveObjectAsync(Integer.class, 0, n - 1 - i));
          repeat(n, tag -> sendAndJoin(futures.get(n - 1 - tag), tag, tag));
        });
  }

  @MpiTest(ranks = 1, libraries = OneLibrary.class)
  void cancellingObjectReceivesInAnyOrder() {
    assertLinear(
        MOST,
        n -> {
          List<CompletableFuture<Integer>> futures =
              make(n, i -> world.receiveObjectAsync(Integer.class, 0, 0));
          Collections.shuffle(futures, new Random(1));
          repeat(n, i -> assertTrue(futures.get(i).cancel(false)));
        });
  }
}
