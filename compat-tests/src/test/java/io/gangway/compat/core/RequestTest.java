package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.assertPattern;
import static io.gangway.compat.core.Fixtures.directPattern;
import static io.gangway.compat.core.Fixtures.inThread;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.previous;
import static io.gangway.compat.core.Fixtures.refused;
import static io.gangway.compat.core.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Mpi;
import io.gangway.MpiInterruptedException;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.RequestScope;
import io.gangway.SendMode;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.compat.support.Signals;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Waiting for, testing, cancelling and dropping requests. */
@AlsoOnUcx
class RequestTest {
  private static Request[] receives(Communicator world, int[] into) {
    Request[] requests = new Request[into.length];
    Arrays.setAll(requests, i -> world.receiveAsync(Data.of(into).slice(i, 1), 0, i));
    return requests;
  }

  private static void send(Communicator world, int tag) {
    world.sendAsync(Data.of(new int[] {10 + tag}), 0, tag);
  }

  @MpiTest(ranks = 1)
  void anyAndSomeReportEachRequestOnce(Communicator world) {
    int[] got = new int[4];
    Request[] requests = receives(world, got);
    assertThat(Request.testAny(requests)).isEqualTo(Request.NONE);
    assertThat(Request.testSome(requests)).isEmpty();
    assertThat(Request.awaitAny(Duration.ofMillis(1), requests)).isEqualTo(Request.NONE);
    send(world, 2);
    assertThat(Request.awaitAny(requests)).isEqualTo(2);
    assertThat(Request.awaitSome(Duration.ofMillis(1), requests)).isEmpty();
    send(world, 0);
    send(world, 3);
    until(() -> requests[0].isDone() && requests[3].isDone());
    assertThat(Request.awaitSome(requests)).containsExactly(0, 3);
    assertThat(Request.testAll(requests)).isFalse();
    assertThat(Request.awaitAll(Duration.ofMillis(1), requests)).isFalse();
    assertThat(requests[1].test()).isEmpty();
    send(world, 1);
    until(() -> Request.testAny(requests) == 1);
    assertThat(Request.awaitAny(requests)).isEqualTo(Request.NONE);
    assertThat(Request.awaitSome(requests)).isEmpty();
    assertThat(Request.testAll(requests)).isTrue();
    assertThat(got).containsExactly(10, 11, 12, 13);
    assertThat(requests[3].await().tag()).isEqualTo(3);
  }

  @MpiTest(ranks = 1)
  void awaitAllTakesAnyChoiceOfRequestsInAnyOrder(Communicator world) {
    Random random = new Random(11);
    for (int count : new int[] {1, 2, 5, 40, 40, 40, 1500}) {
      int[] got = new int[count];
      Request[] requests = receives(world, got);
      List<Request> chosen = new ArrayList<>();
      int[] expected = new int[count];
      for (int tag = 0; tag < count; tag++) {
        if (count > 1000 || random.nextInt(5) > 0) {
          expected[tag] = 10 + tag;
          chosen.addAll(Collections.nCopies(1 + random.nextInt(8) / 7, requests[tag]));
          send(world, tag);
        }
      }
      Collections.shuffle(chosen.subList(0, random.nextInt(chosen.size() / 4 + 1)), random);
      Request.awaitAll(chosen);
      assertThat(got).isEqualTo(expected);
      assertThat(requests).allMatch(request -> request.isDone() == chosen.contains(request));
      Arrays.stream(requests).forEach(Request::cancel);
      Request.awaitAll(requests);
    }
  }

  @MpiTest(environment = "GANGWAY_PROGRESS=manual", libraries = OnePerFamily.class)
  void testAllCompletesTheRequestsBehindAnOpenOne(Mpi mpi) {
    Communicator world = mpi.self();
    int[] got = new int[2];
    Request[] requests = receives(world, got);
    send(world, 1);
    until(() -> !Request.testAll(requests) && requests[1].isDone());
    send(world, 0);
    until(() -> Request.testAll(requests));
    assertThat(got).containsExactly(10, 11);
  }

  @MpiTest(ranks = 1)
  void oneFailureLosesNoOtherRequest(Communicator world) {
    int[] got = new int[3];
    Request[] requests = receives(world, got);
    send(world, 0);
    world.send(Data.of(new int[2]), 0, 1);
    send(world, 2);
    refused(
        ErrorClass.TRUNCATE,
        "MPI_Irecv",
        () -> Request.awaitAll(requests[0], requests[1], requests[2], requests[0], requests[1]));
    assertThat(got).containsExactly(10, 0, 12);
    assertThat(requests[2].await().count()).isOne();
  }

  @MpiTest(ranks = {1, 2})
  void aCancelledReceiveTakesNoMessage(Communicator world) {
    int[] got = {1};
    Request receive = world.receiveAsync(Data.of(got), previous(world), TAG);
    receive.cancel();
    assertThat(receive.await().isCancelled()).isTrue();
    Request barrier = world.barrierAsync();
    barrier.await();
    Request send = world.sendAsync(Data.of(new int[] {2}), next(world), TAG);
    send.cancel();
    assertThat(got).containsExactly(1);
    world.receive(Data.of(got), previous(world), TAG);
    assertThat(send.await().isCancelled()).isFalse();
    assertThat(got).containsExactly(2);
  }

  @MpiTest
  void aCollectiveCannotBeCancelled(Communicator world) {
    if (world.rank() == 1) {
      world.receive(Data.empty(), 0, TAG);
    }
    Request barrier = world.barrierAsync();
    if (world.rank() == 0) {
      refused(ErrorClass.REQUEST, "cannot be cancelled", barrier::cancel);
      world.send(Data.empty(), 1, TAG);
    }
    barrier.await();
  }

  @MpiTest
  void droppedBuffersAndRequestsStayAliveForMpi(Mpi mpi, Communicator world, Path folder) {
    int size = 1 << 20;
    Signals signals = new Signals(folder);
    if (world.rank() == 0) {
      world.sendAsync(Data.of(directPattern(size, 1)), 1, 1);
      world.sendInit(Data.of(directPattern(size, 2)), 1, 2).start();
      PersistentRequest later = world.sendInit(Data.of(directPattern(size, 3)), 1, 3);
      for (int i = 0; i < 4; i++) {
        System.gc();
        directPattern(size, -1);
      }
      later.start();
      later.close();
      signals.raise("collected");
      signals.await("received");
      until(() -> mpi.progress().openRequests() == 0);
    } else {
      signals.await("collected");
      for (int tag = 1; tag <= 3; tag++) {
        ByteBuffer got = Buffers.bytes(size);
        world.receive(Data.of(got), 0, tag);
        assertPattern(got, tag);
      }
      signals.raise("received");
    }
  }

  @MpiTest
  void requestsOutliveTheirCommunicator(Communicator world) {
    int[] got = new int[1];
    Request[] both;
    try (Communicator brief = world.duplicate()) {
      Request receive = brief.receiveAsync(Data.of(got), next(world), TAG);
      both = new Request[] {receive, brief.sendAsync(Data.of(new int[] {4}), next(world), TAG)};
    }
    Request.awaitAll(both);
    assertThat(got).containsExactly(4);
  }

  @MpiTest(ranks = 1)
  void anInterruptEndsAWaitAndLosesNothing(Communicator world) throws Exception {
    int[] got = new int[1];
    Request request = world.receiveAsync(Data.of(got), 0, 0);
    List<Runnable> waits =
        List.of(
            request::await,
            () -> Request.awaitAny(request),
            () -> world.receive(Data.of(new int[1]), 0, 1),
            () -> world.matchedProbe(0, 1));
    for (Runnable wait : waits) {
      Fixtures.Started<Boolean> waiter =
          inThread(
              () -> {
                assertThatThrownBy(wait::run).isInstanceOf(MpiInterruptedException.class);
                return Thread.interrupted();
              });
      waiter.blockedIn("Waiter.await").thread().interrupt();
      assertThat(waiter.get()).isTrue();
    }
    send(world, 0);
    send(world, 1);
    request.await();
    assertThat(got).containsExactly(10);
    world.receive(Data.of(got), 0, 1);
    assertThat(got).containsExactly(11);
  }

  @MpiTest(ranks = {1, 2})
  void aScopeWaitsForWhatWasStartedInIt(Mpi mpi, Communicator world) {
    int[] got = new int[1];
    int[] sum = {1};
    try (RequestScope scope = mpi.scope()) {
      world.receiveAsync(Data.of(got), previous(world), TAG);
      world.sendAsync(Data.of(new int[] {3}), next(world), TAG);
      world.allReduceAsync(Data.of(sum), Op.SUM);
      scope.awaitAll();
      assertThat(got).containsExactly(3);
      assertThat(sum).containsExactly(world.size());
    }
  }

  @MpiTest(ranks = 1)
  void aScopeThatIsLeftEarlyCancelsItsReceivesOnly(Mpi mpi, Communicator world) {
    Request outside = world.receiveAsync(Data.of(new int[1]), 0, 0);
    Request inside;
    Request send;
    try (RequestScope scope = mpi.scope()) {
      inside = world.receiveAsync(Data.of(new int[1]), 0, 1);
      send = world.sendAsync(Data.of(new int[1]), 0, 2, SendMode.SYNCHRONOUS);
      assertThat(scope.awaitAll(Duration.ZERO)).isFalse();
    }
    assertThat(inside.isDone()).isTrue();
    assertThat(inside.await().isCancelled()).isTrue();
    send(world, 0);
    assertThat(outside.await().isCancelled()).isFalse();
    world.receive(Data.of(new int[1]), 0, 2);
    send.await();
  }

  @MpiTest(ranks = 1)
  void leavingAScopeCancelsTheReceivesOfABatch(Mpi mpi, Communicator world) {
    int[] got = new int[2];
    try (RequestBatch batch =
        RequestBatch.of(
            world.receiveInit(Data.of(got).slice(0, 1), 0, 0),
            world.receiveInit(Data.of(got).slice(1, 1), 0, 1))) {
      Request started;
      try (RequestScope scope = mpi.scope()) {
        started = batch.start();
        world.send(Data.of(new int[] {5}), 0, 1);
        assertThat(scope.awaitAll(Duration.ofMillis(10))).isFalse();
      }
      assertThat(started.await(Duration.ofSeconds(10))).isPresent();
      assertThat(batch.status(0).isCancelled()).isTrue();
      assertThat(batch.status(1).isCancelled()).isFalse();
      assertThat(got).containsExactly(0, 5);

      started = batch.start();
      world.send(Data.of(new int[] {6}), 0, 0);
      world.send(Data.of(new int[] {7}), 0, 1);
      started.await();
      assertThat(batch.status(0).isCancelled()).isFalse();
      assertThat(got).containsExactly(6, 7);
    }
  }

  @MpiTest(ranks = 1)
  void aBatchWithARefusedStartStartsNothing(Mpi mpi, Communicator world) {
    int[] got = new int[1];
    try (PersistentRequest receive = world.receiveInit(Data.of(got), 0, TAG);
        PersistentRequest nobody = world.sendInit(Data.empty(), Communicator.NO_RANK, TAG);
        PersistentRequest send = world.sendInit(Data.of(new int[] {4}), 0, TAG)) {
      int open = mpi.progress().openRequests();
      refused(
          ErrorClass.REQUEST,
          "previous start",
          () -> PersistentRequest.startAll(receive, send, receive));
      assertThat(mpi.progress().openRequests()).isEqualTo(open);
      Request.awaitAll(PersistentRequest.startAll(receive, nobody, send));
    }
    assertThat(got).containsExactly(4);
  }

  @MpiTest
  void aPersistentReceiveFailsInAListToo(Communicator world) {
    try (PersistentRequest narrow = world.receiveInit(Data.of(new int[1]), 1 - world.rank(), 0);
        PersistentRequest exact = world.receiveInit(Data.of(new int[2]), 1 - world.rank(), 1)) {
      Request[] requests = PersistentRequest.startAll(narrow, exact);
      world.send(Data.of(new int[2]), 1 - world.rank(), 0);
      world.send(Data.of(new int[2]), 1 - world.rank(), 1);
      refused(ErrorClass.TRUNCATE, "MPI_Recv_init", () -> Request.awaitAll(requests));
      assertThat(requests[1].await().count()).isEqualTo(2);
    }
  }
}
