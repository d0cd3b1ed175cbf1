package io.gangway.compat.core;

import static io.gangway.Communicator.ANY_SOURCE;
import static io.gangway.Communicator.NO_RANK;
import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.previous;
import static io.gangway.compat.core.Fixtures.refused;
import static io.gangway.compat.core.Fixtures.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.SendMode;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Persistent operations that start and finish as one. */
@AlsoOnUcx
class RequestBatchTest {
  /** More than the shim tests in one piece. */
  private static final int MESSAGES = 70;

  private static void exchangeRepeatedly(Communicator world, SendMode mode) {
    int[] out = new int[MESSAGES];
    int[] staged = new int[2 * MESSAGES];
    IntBuffer direct = Buffers.ints(2 * MESSAGES);
    List<PersistentRequest> members = new ArrayList<>();
    members.add(world.receiveInit(Data.empty(), NO_RANK, TAG));
    for (int i = 0; i < MESSAGES; i++) {
      Data room = (i % 2 == 0 ? Data.of(staged) : Data.of(direct)).slice(2L * i, 2);
      members.add(world.receiveInit(room, i % 3 == 0 ? ANY_SOURCE : previous(world), i));
      members.add(world.sendInit(Data.of(out).slice(i, 1), next(world), i, mode));
    }
    try (RequestBatch batch = RequestBatch.of(members.toArray(new PersistentRequest[0]))) {
      for (int round = 1; round <= 3; round++) {
        int base = 1000 * round;
        Arrays.setAll(out, i -> base + i);
        Request request = batch.start();
        if (round == 2) {
          until(request::isDone);
        }
        Request.awaitAll(request, world.barrierAsync());
        assertThat(batch.status(0).source()).isEqualTo(NO_RANK);
        for (int i = 0; i < MESSAGES; i++) {
          assertThat(i % 2 == 0 ? staged[2 * i] : direct.get(2 * i)).isEqualTo(base + i);
          assertThat(staged[2 * i + 1] | direct.get(2 * i + 1)).isZero();
          assertThat(batch.status(1 + 2 * i).source()).isEqualTo(previous(world));
          assertThat(batch.status(1 + 2 * i).tag()).isEqualTo(i);
          assertThat(batch.status(1 + 2 * i).count()).isEqualTo(1);
        }
      }
    }
  }

  @MpiTest(ranks = {1, 2, 3})
  void eachStartMovesEveryMessageAnew(Communicator world) {
    exchangeRepeatedly(world, SendMode.STANDARD);
  }

  @MpiTest
  void soItDoesWithMembersThatNeedARequestEach(Mpi mpi, Communicator world) {
    mpi.attachSendBuffer(3 * MESSAGES * (4 + Mpi.sendBufferOverhead()));
    exchangeRepeatedly(world, SendMode.BUFFERED);
    mpi.detachSendBuffer();
  }

  @MpiTest(ranks = 1)
  void aBufferedSendRestartsWithNewDataAfterItsTypeIsClosed(Mpi mpi, Communicator world) {
    int[] out = new int[2];
    int[] got = new int[2];
    mpi.attachSendBuffer(3 * (8 + Mpi.sendBufferOverhead()));
    Datatype pair = Datatype.INT.contiguous(2);
    try (PersistentRequest send =
        world.sendInit(Data.of(out).as(pair), 0, TAG, SendMode.BUFFERED)) {
      pair.close();
      for (int round = 1; round <= 3; round++) {
        Arrays.fill(out, round);
        send.start().await();
        world.receive(Data.of(got), 0, TAG);
        assertThat(got).containsExactly(round, round);
      }
    }
    mpi.detachSendBuffer();
  }

  @MpiTest
  void aMessageThatIsTooLongFailsTheBatchAndTheOthersArrive(Communicator world) {
    int[] last = new int[1];
    try (RequestBatch batch =
        RequestBatch.of(
            world.receiveInit(Data.of(new int[1]), previous(world), 0),
            world.receiveInit(Data.of(last), previous(world), 1))) {
      Request request = batch.start();
      world.send(Data.of(new int[5]), next(world), 0);
      world.send(Data.of(new int[] {9}), next(world), 1);
      assertThatThrownBy(request::await)
          .isInstanceOfSatisfying(
              MpiException.class,
              e -> assertThat(e.errorClass()).isIn(ErrorClass.TRUNCATE, ErrorClass.IN_STATUS))
          .hasMessageContaining("tag 0");
      assertThat(last).containsExactly(9);
      refused(ErrorClass.REQUEST, "has not succeeded", () -> batch.status(1));
    }
  }

  @MpiTest(ranks = 1)
  void misuseIsRefusedAndClosingLetsTheStartFinish(Communicator world) {
    int[] got = new int[1];
    PersistentRequest receive = world.receiveInit(Data.of(got), 0, TAG);
    refused(ErrorClass.REQUEST, "listed twice", () -> RequestBatch.of(receive, receive));
    RequestBatch batch = RequestBatch.of(receive);
    refused(ErrorClass.REQUEST, "closed", receive::start);
    refused(ErrorClass.REQUEST, "closed", () -> RequestBatch.of(receive));
    Request request = batch.start();
    refused(ErrorClass.REQUEST, "previous start", batch::start);
    batch.close();
    refused(ErrorClass.REQUEST, "closed", batch::start);
    System.gc();
    world.send(Data.of(new int[] {3}), 0, TAG);
    request.await();
    assertThat(got).containsExactly(3);
    try (RequestBatch empty = RequestBatch.of()) {
      assertThat(empty.start().isDone()).isTrue();
    }
  }
}
