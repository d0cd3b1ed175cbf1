package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.assertPattern;
import static io.gangway.compat.core.Fixtures.directPattern;
import static io.gangway.compat.core.Fixtures.inThread;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.refused;
import static io.gangway.compat.core.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.ProgressMode;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.ThreadLevel;
import io.gangway.compat.support.Signals;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/** The programs of {@link LifeCycleTest} and {@link WatchdogTest}. The argument names one. */
public final class EndingJobs {
  private static final int RESULT = 500_000;

  private EndingJobs() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "throw" -> Mpi.run(mpi -> lastRankLeaves(mpi, EndingJobs::explode));
      case "uncaught" -> lastRankLeaves(Mpi.init(), EndingJobs::explode);
      case "exit" -> Mpi.run(mpi -> lastRankLeaves(mpi, () -> System.exit(3)));
      case "abort" -> Mpi.run(mpi -> lastRankLeaves(mpi, () -> mpi.abort(5)));
      case "leftovers" -> leftovers(new Signals(Path.of(args[1])));
      case "late" -> Mpi.run(mpi -> finishApart(mpi, new Signals(Path.of(args[1]))));
      case "single" -> Mpi.run(EndingJobs::single);
      case "engine" -> Mpi.run(EndingJobs::engineFails);
      case "blocked" -> Mpi.run(EndingJobs::blockForEver);
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void explode() {
    throw new IllegalStateException("planted");
  }

  private static void lastRankLeaves(Mpi mpi, Runnable how) {
    if (mpi.world().rank() == mpi.world().size() - 1) {
      how.run();
    }
    mpi.world().barrier();
    System.out.println("passed the barrier");
  }

  private static void leftovers(Signals signals) throws Exception {
    Mpi mpi = Mpi.builder().shutdownTimeout(Duration.ofSeconds(2)).init();
    Communicator world = mpi.world();
    Communicator side = world.duplicate();
    Request lost = null;
    if (world.rank() == 0) {
      world.sendAsync(Data.of(directPattern(RESULT, 1)), 1, TAG);
      lost = side.sendAsync(Data.of(Buffers.bytes(RESULT)), 1, 99, SendMode.SYNCHRONOUS);
      world.sendAsync(Data.of(Buffers.bytes(RESULT)), 1, 95);
      world.sendAsync(Data.of(Buffers.bytes(RESULT)), 1, 96);
      world.receiveAsync(Data.of(new int[1]), 1, 98);
      world.receiveAsync(Data.of(new int[1]), 1, 97);
      signals.raise("finishing");
    } else {
      signals.await("finishing");
      ByteBuffer got = Buffers.bytes(RESULT);
      world.receive(Data.of(got), 0, TAG);
      assertPattern(got, 1);
      world.probe(0, 95);
      world.matchedProbe(0, 96);
      world.send(Data.of(new int[2]), 0, 97);
    }
    mpi.finish();
    mpi.finish();
    if (lost != null) {
      refused(ErrorClass.PENDING, "MPI has finished", lost::await);
    }
    refused(ErrorClass.OTHER, "MPI has finished", world::barrier);
    assertThat(mpi.isFinished()).isTrue();
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("gangway-progress"));
    System.out.println("ended well");
  }

  private static void finishApart(Mpi mpi, Signals signals) throws InterruptedException {
    mpi.world().barrier();
    if (mpi.world().rank() == 0) {
      signals.raise("finishing");
    } else {
      signals.await("finishing");
      if (mpi.progress().mode() == ProgressMode.OFF) {
        // Nothing tells when the other rank has got as far as it can.
        Thread.sleep(500);
      } else {
        long polls = mpi.progress().polls();
        until(() -> mpi.progress().polls() > polls + 2000);
      }
    }
  }

  private static void single(Mpi mpi) throws Exception {
    Communicator world = mpi.world();
    assertThat(mpi.threadLevel()).isEqualTo(ThreadLevel.SINGLE);
    assertThat(mpi.progress().mode()).isEqualTo(ProgressMode.MANUAL);
    inThread(Executors.callable(() -> refused(ErrorClass.OTHER, "only thread", world::barrier)))
        .get();
    String cure = "may finish MPI: finish there, or set GANGWAY_THREAD_LEVEL=serialized";
    inThread(Executors.callable(() -> refused(ErrorClass.OTHER, cure, mpi::finish))).get();
    ByteBuffer got = Buffers.bytes(RESULT);
    CompletableFuture<Integer> sum =
        world
            .receiveAsync(Data.of(got), next(world), TAG)
            .toFuture()
            .thenApply(status -> world.allReduce(1, Op.SUM));
    world.sendAsync(Data.of(directPattern(RESULT, 1)), next(world), TAG).toFuture().join();
    assertThat(sum.get()).isEqualTo(2);
    assertPattern(got, 1);
  }

  private static void engineFails(Mpi mpi) {
    until(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("gangway-progress")));
    assertThatThrownBy(mpi.world()::barrier)
        .hasMessageContaining("the progress engine failed")
        .hasMessageContaining("MPI_ERR_INTERN");
    assertThat(mpi.world().barrierAsync().toFuture().thenApply(Status::count).join()).isZero();
  }

  private static void blockForEver(Mpi mpi) {
    Communicator world = mpi.world();
    if (world.rank() == 1) {
      Request first = world.receiveAsync(Data.empty(), 1, 41);
      Request never = world.receiveAsync(Data.of(new double[5]), 0, 42);
      Thread waiter = Thread.currentThread();
      inThread(
          () -> {
            until(() -> Arrays.toString(waiter.getStackTrace()).contains("Waiter.await"));
            return world.sendAsync(Data.empty(), 1, 41);
          });
      Request.awaitAll(first, never);
    }
    Thread main = Thread.currentThread();
    inThread(
        () -> {
          until(() -> Arrays.toString(main.getStackTrace()).contains("CollectiveCalls.call"));
          Thread.currentThread().setName("latecomer");
          return world.sendAsync(Data.empty(), 1, 0);
        });
    world.broadcast(Data.of(new int[3]), 1);
  }
}
