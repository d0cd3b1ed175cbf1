package io.gangway.compat.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Request;
import io.gangway.compat.support.OneLibrary;
import io.gangway.junit.MpiTest;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Many futures complete at once, and their callbacks block. */
@Tag("slow")
class CallbackThreadsTest {
  private static final int FUTURES = 1_000;
  private static final int FEW_THREADS = 64;
  private static final int LATE_MILLIS = 600;

  private final long threadsBefore = startedThreads();

  private static long startedThreads() {
    return ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
  }

  private void assertFewThreads() {
    assertThat(startedThreads() - threadsBefore).as("new threads").isLessThan(FEW_THREADS);
  }

  /** Gives each of some messages from this rank a callback, and completes their receives. */
  private static CompletableFuture<Void> complete(
      Communicator world, int count, IntConsumer callback) {
    Request[] requests = new Request[count];
    CompletableFuture<?>[] stages = new CompletableFuture<?>[count];
    for (int i = 0; i < count; i++) {
      int index = i;
      requests[i] = world.receiveAsync(Data.empty(), world.rank(), 0);
      stages[i] = requests[i].toFuture().thenRun(() -> callback.accept(index));
    }
    for (Request request : requests) {
      world.send(Data.empty(), world.rank(), 0);
      request.await();
    }
    return CompletableFuture.allOf(stages);
  }

  @MpiTest(libraries = OneLibrary.class)
  void callbacksThatCallMpiDuringACollectiveShareFewThreads(Mpi mpi, Communicator world)
      throws InterruptedException {
    if (world.rank() == 1) {
      Thread.sleep(LATE_MILLIS);
      world.barrier();
      return;
    }
    CompletableFuture<?>[] all = new CompletableFuture<?>[1];
    // Loading the assertion's classes would itself hold up the first callbacks.
    assertThat(world.tryProbe(1, 1)).isEmpty();
    // Holding the gate keeps the callbacks from finishing before the barrier.
    mpi.callNative(
        () -> {
          all[0] = complete(world, FUTURES, i -> assertThat(world.tryProbe(1, 1)).isEmpty());
          world.barrier();
        });
    all[0].join();
    assertFewThreads();
  }

  @MpiTest(libraries = OneLibrary.class)
  void objectsThatArriveDuringACollectiveShareFewThreads(Mpi mpi, Communicator world)
      throws InterruptedException {
    if (world.rank() == 1) {
      IntStream.range(0, FUTURES).forEach(i -> world.sendObjectAsync(i, 0, 0));
      world.send(Data.empty(), 0, 1);
      Thread.sleep(LATE_MILLIS);
      world.barrier();
      return;
    }
    world.receive(Data.empty(), 1, 1);
    List<CompletableFuture<Integer>> futures = new ArrayList<>();
    mpi.callNative(
        () -> {
          for (int i = 0; i < FUTURES; i++) {
            futures.add(world.receiveObjectAsync(Integer.class, 1, 0));
          }
          mpi.progress().step();
          world.barrier();
        });
    assertThat(futures.stream().mapToInt(CompletableFuture::join).toArray())
        .isEqualTo(IntStream.range(0, FUTURES).toArray());
    assertFewThreads();
  }

  @MpiTest(ranks = 1, libraries = OneLibrary.class)
  void callbacksThatBlockBrieflyShareFewThreads(Communicator world) {
    complete(world, 400, i -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(30))).join();
    assertFewThreads();
  }

  @MpiTest(ranks = 1, libraries = OneLibrary.class)
  void moreCallbacksThanThatMayWaitForEachOthersMessages(Communicator world) {
    int chain = 2 * FEW_THREADS;
    // Each callback waits for a message that only the next one sends.
    CompletableFuture<Void> all =
        complete(
            world,
            chain,
            link -> {
              if (link < chain - 1) {
                world.receive(Data.empty(), 0, link + 2);
              }
              world.sendAsync(Data.empty(), 0, link + 1);
            });
    assertThat(world.receive(Data.empty(), 0, 1).tag()).isEqualTo(1);
    all.join();
  }
}
