package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.inThread;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.pattern;
import static io.gangway.compat.core.Fixtures.previous;
import static io.gangway.compat.core.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.MpiInterruptedException;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.ThreadLevel;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.compat.support.OnePerInstallation;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** Threads that share one rank. */
@AlsoOnUcx
class ThreadsTest {
  private static final int LARGE = 1 << 20;

  @MpiTest
  void blockedPointToPointCallsDoNotHoldUpOtherThreads(Communicator world) throws Exception {
    int other = next(world);
    Data one = Data.of(new int[1]);
    List<Fixtures.Started<Object>> blocked =
        List.of(
            inThread(() -> world.receive(Data.of(new int[1]), other, 0)),
            inThread(() -> world.matchedProbe(other, 1).receive(Data.of(new int[1]))),
            inThread(() -> world.receiveAsync(Data.of(new int[1]), other, 2).await()),
            inThread(Executors.callable(() -> world.send(one, other, 3, SendMode.SYNCHRONOUS))));
    blocked.forEach(thread -> thread.blockedIn("Waiter.await"));
    world.barrierAsync().await();
    for (int tag = 0; tag < 3; tag++) {
      world.send(one, other, tag);
    }
    world.receive(Data.of(new int[1]), other, 3);
    for (int tag = 0; tag < 3; tag++) {
      assertThat(((Status) blocked.get(tag).get()).tag()).isEqualTo(tag);
    }
    blocked.get(3).get();
  }

  @MpiTest
  void aBlockedReceiveTakesItsMessageWhileAnotherThreadIsInACollective(Mpi mpi, Communicator world)
      throws Exception {
    if (world.rank() == 1) {
      world.receive(Data.empty(), 0, 0);
      world.send(Data.of(pattern(LARGE, 1)), 0, TAG, SendMode.SYNCHRONOUS);
      world.barrier();
      return;
    }
    byte[] got = new byte[LARGE];
    Fixtures.Started<Status> listener =
        inThread(() -> world.receive(Data.of(got), 1, TAG)).blockedIn("Waiter.await");
    // Holding the gate keeps the listener from probing between these two calls.
    mpi.callNative(
        () -> {
          world.send(Data.empty(), 1, 0);
          world.barrier();
        });
    assertThat(listener.get().count()).isEqualTo(LARGE);
    assertThat(got).isEqualTo(pattern(LARGE, 1));
  }

  @MpiTest(ranks = 1)
  void timeOutsAndInterruptsEndWaitsWhileAnotherThreadHoldsTheGate(Mpi mpi, Communicator world)
      throws Exception {
    Request request = world.receiveAsync(Data.empty(), 0, TAG);
    Future<Status> future = request.toFuture();
    Duration brief = Duration.ofMillis(5);
    Fixtures.Started<Status> early =
        Fixtures.<Status>inThread(request::await).blockedIn("Waiter.rest");
    mpi.callNative(
        () -> {
          Fixtures.Started<Object> late =
              inThread(
                  () -> {
                    assertThat(request.test()).isEmpty();
                    assertThat(request.await(brief)).isEmpty();
                    assertThat(Request.awaitAll(brief, request)).isFalse();
                    assertThat(Request.awaitAny(brief, request)).isEqualTo(Request.NONE);
                    return assertThatThrownBy(() -> future.get(5, TimeUnit.MILLISECONDS))
                        .isInstanceOf(TimeoutException.class);
                  });
          until(late.result()::isDone);
          assertThatCode(late::get).doesNotThrowAnyException();
          early.thread().interrupt();
          until(early.result()::isDone);
        });
    assertThatThrownBy(early::get).hasCauseInstanceOf(MpiInterruptedException.class);
    Fixtures.Started<Status> again =
        Fixtures.<Status>inThread(request::await).blockedIn("Waiter.await");
    world.send(Data.empty(), 0, TAG);
    assertThat(again.get()).isEqualTo(future.get());
  }

  @MpiTest(ranks = 1)
  void manyThreadsCanAwaitOneRequest(Communicator world) throws Exception {
    Request request = world.receiveAsync(Data.empty(), 0, TAG);
    List<Fixtures.Started<Status>> waiters = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      waiters.add(Fixtures.<Status>inThread(request::await).blockedIn("Waiter.await"));
    }
    world.send(Data.empty(), 0, TAG);
    for (Fixtures.Started<Status> waiter : waiters) {
      assertThat(waiter.get().tag()).isEqualTo(TAG);
    }
  }

  @MpiTest(environment = "GANGWAY_THREAD_LEVEL=multiple", libraries = OnePerInstallation.class)
  void atMultipleABlockingCollectiveHoldsNobodyUp(Mpi mpi, Communicator world) throws Exception {
    assertThat(mpi.threadLevel()).isEqualTo(ThreadLevel.MULTIPLE);
    int[] sum = {1};
    Communicator side = world.duplicate();
    if (world.rank() == 0) {
      Fixtures.Started<Object> reducer =
          inThread(Executors.callable(() -> side.allReduce(Data.of(sum), Op.SUM)));
      reducer.blockedIn("CollectiveCalls.call");
      side.close();
      world.send(Data.empty(), 1, TAG, SendMode.SYNCHRONOUS);
      reducer.get();
    } else {
      world.receive(Data.empty(), 0, TAG);
      side.allReduce(Data.of(sum), Op.SUM);
      side.close();
    }
    assertThat(sum).containsExactly(2);
  }

  @MpiTest(ranks = 1)
  void nativeCodeHasMpiToItselfButMayCallBack(Mpi mpi, Communicator world) throws Exception {
    Request open = world.receiveAsync(Data.empty(), 0, TAG);
    AtomicReference<Fixtures.Started<Request>> sender = new AtomicReference<>();
    mpi.callNative(
        () -> {
          long polls = mpi.progress().polls();
          sender.set(inThread(() -> world.sendAsync(Data.empty(), 0, TAG)).blockedIn("Gate.queue"));
          assertThat(open.await(Duration.ofMillis(20))).isEmpty();
          assertThat(mpi.progress().polls()).isEqualTo(polls);
        });
    sender.get().get().await();
    open.await();
  }

  /** One thread blocks on an array; another forces a collection, and only then lets it finish. */
  private static void collectWhileBlockedOnArrays(Communicator world) throws Exception {
    byte[] got = new byte[LARGE + 1];
    Fixtures.Started<Status> receiver =
        inThread(() -> world.receive(Data.of(got), previous(world), 0)).blockedIn("Waiter.await");
    Fixtures.Started<Object> sender =
        inThread(Executors.callable(() -> world.send(Data.of(pattern(LARGE, 2)), next(world), 1)));
    world.probe(previous(world), 1);
    System.gc();
    world.barrierAsync().await();
    world.send(Data.of(pattern(LARGE, 1)), next(world), 0);
    receiver.get();
    assertThat(Arrays.mismatch(got, Arrays.copyOf(pattern(LARGE, 1), LARGE + 1))).isEqualTo(-1);
    world.receive(Data.of(got), previous(world), 1);
    sender.get();
    assertThat(Arrays.mismatch(got, Arrays.copyOf(pattern(LARGE, 2), LARGE + 1))).isEqualTo(-1);
  }

  @MpiTest
  void theSerialCollectorRunsWhileAThreadBlocksOnAnArray(Communicator world) throws Exception {
    assertThat(Mpi.pinsArrays()).isFalse();
    collectWhileBlockedOnArrays(world);
  }

  @MpiTest(jvmArgs = "-XX:+UseG1GC", libraries = OnePerFamily.class)
  void g1RunsWhileAThreadBlocksOnAnArray(Communicator world) throws Exception {
    assertThat(Mpi.pinsArrays()).isEqualTo(Runtime.version().feature() >= 22);
    collectWhileBlockedOnArrays(world);
  }

  @MpiTest(environment = "GANGWAY_PINNING=always", libraries = OnePerFamily.class)
  void pinnedArraysGetTheSameResults(Communicator world) {
    assertThat(Mpi.pinsArrays()).isTrue();
    int n = 10_000;
    int[] values = IntStream.range(0, n + 2).toArray();
    int[] got = new int[n + 4];
    if (world.rank() == 0) {
      world.send(Data.of(values).slice(2, n), 1, TAG);
    } else {
      Status status = world.receive(Data.of(got).slice(1, n + 2), Communicator.ANY_SOURCE, TAG);
      assertThat(status.count()).isEqualTo(n);
      assertThat(got).startsWith(0, 2, 3).endsWith(n + 1, 0, 0, 0);
    }
    world.allReduce(Data.of(values).slice(1, n), Data.of(got).slice(2, n), Op.SUM);
    assertThat(new int[] {got[2], got[n + 1], got[n + 2]}).containsExactly(2, 2 * n, 0);
    world.allReduce(Data.of(values).slice(0, n), Data.of(values).slice(1, n), Op.SUM);
    assertThat(values).startsWith(0, 0, 2).endsWith(2 * (n - 1), n + 1);
  }

  @MpiTest(timeoutSeconds = 120)
  void tenThousandVirtualThreadsEachAwaitAReceive(Mpi mpi, Communicator world) throws Exception {
    assumeTrue(Runtime.version().feature() >= 21, "virtual threads need JDK 21");
    int threads = 10_000;
    if (world.rank() == 1) {
      world.receive(Data.empty(), 0, 0);
      IntStream.range(0, threads).forEach(tag -> world.send(Data.of(new int[] {-tag}), 0, tag));
      return;
    }
    ExecutorService virtual =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<Future<Integer>> results = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      int tag = i;
      results.add(
          virtual.submit(
              () -> {
                int[] got = new int[1];
                world.receive(Data.of(got), 1, tag);
                return got[0];
              }));
    }
    // With two carriers, all can be waiting only if each has given its carrier up.
    until(() -> mpi.progress().openRequests() == threads);
    world.send(Data.empty(), 1, 0);
    for (int tag = 0; tag < threads; tag++) {
      assertThat(results.get(tag).get()).isEqualTo(-tag);
    }
    virtual.shutdown();
  }
}
