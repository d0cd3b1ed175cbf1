package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.previous;
import static io.gangway.compat.core.Fixtures.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.RequestScope;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.time.Duration;
import java.util.Arrays;

/** Persistent messages, both short ones, which are the shim's recipes, and the library's own. */
@AlsoOnUcx
class PersistentRequestTest {
  private static final int[] LENGTHS = {1, 1100};

  @MpiTest(ranks = {1, 3})
  void eachStartReadsTheDataAnew(Communicator world) {
    for (int length : LENGTHS) {
      int[] out = new int[length];
      int[] in = new int[length];
      PersistentRequest send = world.sendInit(Data.of(out), next(world), TAG);
      try (send;
          PersistentRequest receive = world.receiveInit(Data.of(in), previous(world), TAG)) {
        for (int round = 0; round < 5; round++) {
          Arrays.fill(out, 100 * world.rank() + round);
          Request.awaitAll(PersistentRequest.startAll(receive, send));
          assertThat(in).containsOnly(100 * previous(world) + round);
        }
        Request open = receive.start();
        refused(ErrorClass.REQUEST, "previous start", receive::start);
        open.cancel();
        assertThat(open.await().isCancelled()).isTrue();
      }
      refused(ErrorClass.REQUEST, "has been closed", send::start);
      world.barrier();
    }
  }

  @MpiTest
  void aShortSendMeetsALongReceiveAfterTheirCommunicatorIsClosed(Communicator world) {
    int[] out = new int[1];
    int[] in = new int[LENGTHS[1]];
    Communicator brief = world.duplicate();
    try (PersistentRequest send = brief.sendInit(Data.of(out), next(world), TAG);
        PersistentRequest receive = brief.receiveInit(Data.of(in), previous(world), TAG)) {
      brief.close();
      // It would take the handle, if that were free.
      try (Communicator other = world.duplicate()) {
        for (int round = 1; round <= 3; round++) {
          out[0] = round;
          Request received = receive.start();
          send.start().await();
          assertThat(received.await().count()).isEqualTo(1);
          assertThat(in[0]).isEqualTo(round);
        }
        other.barrier();
      }
    }
  }

  @MpiTest(ranks = 1)
  void aRefusedStartStartsNoneOfTheList(Mpi mpi, Communicator world) {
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
  void aReceiveFailsInAListToo(Communicator world) {
    int peer = 1 - world.rank();
    for (int length : LENGTHS) {
      try (PersistentRequest narrow = world.receiveInit(Data.of(new int[length]), peer, 0);
          PersistentRequest exact = world.receiveInit(Data.of(new int[length + 1]), peer, 1)) {
        Request[] requests = PersistentRequest.startAll(narrow, exact);
        world.send(Data.of(new int[length + 1]), peer, 0);
        world.send(Data.of(new int[length + 1]), peer, 1);
        refused(ErrorClass.TRUNCATE, "MPI_Recv_init", () -> Request.awaitAll(requests));
        assertThat(requests[1].await().count()).isEqualTo(length + 1);
      }
    }
  }

  @MpiTest
  void aShortReceiveThatFailedStartsAgain(Communicator world) {
    int[] got = new int[1];
    try (PersistentRequest receive = world.receiveInit(Data.of(got), previous(world), TAG)) {
      Request first = receive.start();
      world.send(Data.of(new int[5]), next(world), TAG);
      refused(ErrorClass.TRUNCATE, "MPI_Recv_init", first::await);
      Request second = receive.start();
      world.send(Data.of(new int[] {8}), next(world), TAG);
      second.await();
      assertThat(got).containsExactly(8);
    }
  }

  @MpiTest
  void aMessageThatIsTooLongFailsItsBatchAndTheOthersArrive(Communicator world) {
    for (int length : LENGTHS) {
      int[] last = new int[length];
      try (RequestBatch batch =
          RequestBatch.of(
              world.receiveInit(Data.of(new int[length]), previous(world), 0),
              world.receiveInit(Data.of(last), previous(world), 1))) {
        Request request = batch.start();
        world.send(Data.of(new int[length + 4]), next(world), 0);
        world.send(Data.of(new int[] {9}), next(world), 1);
        assertThatThrownBy(request::await)
            .isInstanceOfSatisfying(
                MpiException.class,
                e -> assertThat(e.errorClass()).isIn(ErrorClass.TRUNCATE, ErrorClass.IN_STATUS))
            .hasMessageContaining("tag 0");
        assertThat(last[0]).isEqualTo(9);
        refused(ErrorClass.REQUEST, "has not succeeded", () -> batch.status(1));
      }
    }
  }

  @MpiTest(ranks = 1)
  void leavingAScopeCancelsTheReceivesOfABatch(Mpi mpi, Communicator world) {
    for (int length : LENGTHS) {
      int[] first = new int[length];
      int[] second = new int[length];
      try (RequestBatch batch =
          RequestBatch.of(
              world.receiveInit(Data.of(first), 0, 0), world.receiveInit(Data.of(second), 0, 1))) {
        Request started;
        try (RequestScope scope = mpi.scope()) {
          started = batch.start();
          world.send(Data.of(new int[] {5}), 0, 1);
          assertThat(scope.awaitAll(Duration.ofMillis(10))).isFalse();
        }
        assertThat(started.await(Duration.ofSeconds(10))).isPresent();
        assertThat(batch.status(0).isCancelled()).isTrue();
        assertThat(batch.status(1).isCancelled()).isFalse();
        assertThat(new int[] {first[0], second[0]}).containsExactly(0, 5);

        started = batch.start();
        world.send(Data.of(new int[] {6}), 0, 0);
        world.send(Data.of(new int[] {7}), 0, 1);
        started.await();
        assertThat(batch.status(0).isCancelled()).isFalse();
        assertThat(new int[] {first[0], second[0]}).containsExactly(6, 7);
      }
    }
  }
}
