package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.inThread;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.previous;
import static io.gangway.compat.core.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.Status;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Requests as futures. */
@AlsoOnUcx
class FutureTest {
  @MpiTest(ranks = {1, 2, 3, 4})
  void futuresCompleteWithNoCallByTheProgram(Mpi mpi, Communicator world) {
    int[] got = new int[1];
    int[] sum = {1};
    long completions = mpi.progress().completions();
    CompletableFuture<Status> received =
        world.receiveAsync(Data.of(got), previous(world), TAG).toFuture();
    CompletableFuture<Status> reduced = world.allReduceAsync(Data.of(sum), Op.SUM).toFuture();
    world.sendAsync(Data.of(new int[] {8}), next(world), TAG);
    until(() -> received.isDone() && reduced.isDone());
    assertThat(got).containsExactly(8);
    assertThat(sum).containsExactly(world.size());
    assertThat(received.join().source()).isEqualTo(previous(world));
    until(() -> mpi.progress().completions() >= completions + 2);
    assertThat(mpi.progress().polls()).isPositive();
    until(() -> !mpi.progress().engineCpuTime().isZero());
  }

  @MpiTest(ranks = 1)
  void callbacksMayBlockInMpiWithoutStallingAnything(Communicator world) {
    // Each callback waits for a message that only the next one sends.
    int chain = 8;
    List<CompletableFuture<Void>> callbacks = new ArrayList<>();
    for (int i = 0; i < chain; i++) {
      int link = i;
      callbacks.add(
          world
              .receiveAsync(Data.empty(), 0, link)
              .toFuture()
              .thenRun(
                  () -> {
                    world.receive(Data.empty(), 0, 100 + link);
                    world.sendAsync(Data.empty(), 0, 99 + link);
                  }));
    }
    for (int i = 0; i < chain; i++) {
      world.send(Data.empty(), 0, i);
    }
    world.sendAsync(Data.empty(), 0, 99 + chain);
    until(() -> callbacks.stream().allMatch(CompletableFuture::isDone));
    callbacks.forEach(CompletableFuture::join);
    assertThat(world.receive(Data.empty(), 0, 99).tag()).isEqualTo(99);
  }

  @MpiTest(ranks = 1)
  void aFutureCompletesWhileTheProgramKeepsTheGateBusy(Communicator world) {
    CompletableFuture<Status> future = world.receiveAsync(Data.empty(), 0, TAG).toFuture();
    world.send(Data.empty(), 0, TAG);
    while (!future.isDone()) {
      assertThat(world.tryProbe(0, 0)).isEmpty();
    }
  }

  @MpiTest(ranks = 1)
  void failureCancellationAndTimeOutReachTheFuture(Communicator world) {
    CompletableFuture<Status> failed = world.receiveAsync(Data.of(new int[1]), 0, 0).toFuture();
    assertThatThrownBy(() -> failed.get(1, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    Thread.currentThread().interrupt();
    assertThatThrownBy(failed::get).isInstanceOf(InterruptedException.class);
    world.send(Data.of(new int[2]), 0, 0);
    assertThatThrownBy(failed::get).cause().hasMessageContaining("MPI_ERR_TRUNCATE");

    Request request = world.receiveAsync(Data.empty(), 0, 1);
    assertThat(request.toFuture().cancel(false)).isTrue();
    assertThat(request.await().isCancelled()).isTrue();
  }

  @MpiTest(ranks = 1, timeoutSeconds = 20)
  void aTimeOutEndsEveryJoinAlthoughTheRequestGoesOn(Communicator world) throws Exception {
    Request request = world.receiveAsync(Data.empty(), 0, TAG);
    // This thread polls for all, so the joiner parks.
    Fixtures.Started<Status> driver =
        inThread(() -> world.receive(Data.empty(), 0, TAG + 1)).blockedIn("Waiter.await");
    CompletableFuture<Status> future = request.toFuture();
    List<Fixtures.Started<Status>> joiners =
        List.of(inThread(future::join).blockedIn("Waiter.await"), inThread(future::join));
    future.orTimeout(5, TimeUnit.MILLISECONDS);
    for (Fixtures.Started<Status> joiner : joiners) {
      assertThatThrownBy(joiner::get).hasRootCauseInstanceOf(TimeoutException.class);
    }
    world.send(Data.empty(), 0, TAG + 1);
    driver.get();
    assertThatThrownBy(request.toFuture().orTimeout(5, TimeUnit.MILLISECONDS)::join)
        .hasCauseInstanceOf(TimeoutException.class);
    world.send(Data.empty(), 0, TAG);
    assertThat(request.await().tag()).isEqualTo(TAG);
  }

  @MpiTest(ranks = 1)
  void aRequestGivesANewFutureAfterOneHasTimedOut(Communicator world) throws Exception {
    Request request = world.receiveAsync(Data.empty(), 0, TAG);
    assertThatThrownBy(
            request.toFuture().orTimeout(1, TimeUnit.MILLISECONDS).thenApply(Status::tag)::get)
        .hasCauseInstanceOf(TimeoutException.class);
    CompletableFuture<Status> second = request.toFuture();
    world.send(Data.empty(), 0, TAG);
    assertThat(second.get().tag()).isEqualTo(TAG);
    assertThat(request.toFuture()).isSameAs(second);
  }
}
