package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.previous;
import static io.gangway.compat.core.Fixtures.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.time.Duration;
import java.util.Arrays;

/** Persistent messages. A short send is a recipe of the shim's, and a long one the library's. */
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

  @MpiTest(ranks = {1, 2})
  void aBatchMovesShortAndLongSendsInOrder(Communicator world) {
    int[] out = new int[LENGTHS[1]];
    int[][] in = new int[4][out.length];
    PersistentRequest[] members = new PersistentRequest[2 * in.length];
    for (int i = 0; i < in.length; i++) {
      members[i] = world.sendInit(Data.of(out).slice(0, LENGTHS[i % 2]), next(world), TAG);
      members[in.length + i] = world.receiveInit(Data.of(in[i]), previous(world), TAG);
    }
    try (RequestBatch batch = RequestBatch.of(members)) {
      for (int round = 1; round <= 3; round++) {
        Arrays.fill(out, round);
        batch.start().await();
        for (int i = 0; i < in.length; i++) {
          assertThat(batch.status(in.length + i).count()).isEqualTo(LENGTHS[i % 2]);
          assertThat(Arrays.copyOf(in[i], LENGTHS[i % 2])).containsOnly(round);
        }
      }
    }
  }

  @MpiTest
  void aBatchEndsThoughAllOfItsSendsWereCompleteAtOnce(Communicator world) {
    int[] got = new int[1];
    Data message = Data.of(new int[] {7});
    try (RequestBatch batch =
        RequestBatch.of(
            world.sendInit(message, next(world), 0), world.sendInit(message, next(world), 1))) {
      Request sent = batch.start();
      world.receive(Data.of(got), previous(world), 1);
      world.receive(Data.of(got), previous(world), 0);
      assertThat(sent.await(Duration.ofSeconds(10))).isPresent();
      assertThat(got).containsExactly(7);
    }
  }
}
