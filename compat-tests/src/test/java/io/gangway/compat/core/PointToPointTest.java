package io.gangway.compat.core;

import static io.gangway.Communicator.ANY_SOURCE;
import static io.gangway.Communicator.ANY_TAG;
import static io.gangway.Communicator.NO_RANK;
import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.assertPattern;
import static io.gangway.compat.core.Fixtures.directPattern;
import static io.gangway.compat.core.Fixtures.next;
import static io.gangway.compat.core.Fixtures.pattern;
import static io.gangway.compat.core.Fixtures.previous;
import static io.gangway.compat.core.Fixtures.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Message;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.compat.support.Intel;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Sends, receives and probes. */
@AlsoOnUcx
class PointToPointTest {
  private static final int[] SIZES = {0, 8, 5000, 300_000};

  @MpiTest(ranks = {1, 2, 3, 4})
  void everyModeDeliversInEveryForm(Mpi mpi, Communicator world) {
    mpi.attachSendBuffer(3 * (300_000 + Mpi.sendBufferOverhead()));
    for (int size : new int[] {8, 300_000}) {
      for (SendMode mode : SendMode.values()) {
        List<ByteBuffer> got =
            List.of(Buffers.bytes(size), Buffers.bytes(size), Buffers.bytes(size));
        List<Request> receives = new ArrayList<>();
        got.forEach(to -> receives.add(world.receiveAsync(Data.of(to), previous(world), TAG)));
        world.barrierAsync().await();
        world.send(Data.of(pattern(size, 0)), next(world), TAG, mode);
        world.sendAsync(Data.of(directPattern(size, 1)), next(world), TAG, mode).await();
        try (PersistentRequest send =
            world.sendInit(Data.of(pattern(size, 2)), next(world), TAG, mode)) {
          send.start().await();
        }
        Request.awaitAll(receives);
        for (int i = 0; i < got.size(); i++) {
          assertPattern(got.get(i), i);
        }
      }
    }
    mpi.detachSendBuffer();
  }

  @MpiTest
  void aSynchronousSendWaitsForItsReceive(Communicator world) {
    Data one = Data.of(new int[1]);
    if (world.rank() == 0) {
      Request send = world.sendAsync(one, 1, TAG, SendMode.SYNCHRONOUS);
      assertThat(send.await(Duration.ofMillis(20))).isEmpty();
      world.send(Data.empty(), 1, 0);
      send.await();
    } else {
      world.receive(Data.empty(), 0, 0);
      world.receive(one, 0, TAG);
    }
  }

  @MpiTest(ranks = {2, 3, 4})
  void wildcardsReportTheEnvelopeAndKeepEachSendersOrder(Communicator world) {
    if (world.rank() > 0) {
      for (int i = 0; i < SIZES.length; i++) {
        world.send(Data.of(pattern(SIZES[i], world.rank())), 0, i);
      }
      return;
    }
    int[] seen = new int[world.size()];
    for (int i = 0; i < SIZES.length * (world.size() - 1); i++) {
      byte[] got = new byte[400_000];
      Status status = world.receive(Data.of(got), ANY_SOURCE, ANY_TAG);
      assertThat(status.tag()).isEqualTo(seen[status.source()]++);
      assertThat(status.count()).isEqualTo(SIZES[status.tag()]);
      byte[] expected = Arrays.copyOf(pattern(SIZES[status.tag()], status.source()), got.length);
      assertThat(Arrays.mismatch(got, expected)).isEqualTo(-1);
    }
  }

  @MpiTest(ranks = {1, 2, 3, 4})
  void sendReceiveReplacesInPlace(Communicator world) {
    ByteBuffer direct = directPattern(300_000, world.rank());
    world.sendReceive(Data.of(direct), next(world), TAG, previous(world), TAG);
    assertPattern(direct, previous(world));
    IntBuffer grid = Buffers.ints(4).put(0, new int[] {world.rank(), -1, world.rank(), -1});
    world.sendReceive(Data.of(grid).strided(0, 2, 1, 2), next(world), TAG, previous(world), TAG);
    assertThat(grid)
        .isEqualTo(IntBuffer.wrap(new int[] {previous(world), -1, previous(world), -1}));
  }

  /** A late partner outlasts the polls in the shim, and a prompt one mostly does not. */
  @MpiTest
  void aShortExchangeEndsAlikeWithAPromptAndALatePartner(Communicator world)
      throws InterruptedException {
    int other = 1 - world.rank();
    int[] array = new int[2];
    IntBuffer direct = Buffers.ints(2);
    List<Data> rooms = List.of(Data.of(array), Data.of(direct));
    for (int round = 0; round < 40; round++) {
      Data room = rooms.get(round % 2);
      Thread.sleep(round < 4 ? 20 * world.rank() : 0);
      Status status = world.sendReceive(Data.of(new int[] {round}), other, TAG, room, other, TAG);
      assertThat(round % 2 == 0 ? IntBuffer.wrap(array) : direct)
          .isEqualTo(IntBuffer.wrap(new int[] {round, 0}));
      assertThat(new long[] {status.source(), status.tag(), status.count()})
          .containsExactly(other, TAG, 1);
    }
  }

  @MpiTest(ranks = 1)
  void noRankMovesNothing(Communicator world) {
    int[] values = {5};
    Data data = Data.of(values);
    world.send(data, NO_RANK, TAG);
    assertThat(world.sendAsync(data, NO_RANK, TAG).isDone()).isTrue();
    try (PersistentRequest persistent = world.receiveInit(data, NO_RANK, TAG)) {
      for (Status status :
          List.of(
              world.receive(data, NO_RANK, TAG),
              world.receiveAsync(data, NO_RANK, TAG).await(),
              world.sendReceive(data, NO_RANK, TAG, NO_RANK, TAG),
              world.probe(NO_RANK, TAG),
              world.matchedProbe(NO_RANK, TAG).receive(data),
              persistent.start().await())) {
        assertThat(status.source()).isEqualTo(NO_RANK);
        assertThat(status.count()).isZero();
      }
    }
    assertThat(values).containsExactly(5);
  }

  @MpiTest
  void probesDescribeAndMatchedProbesClaim(Communicator world) {
    if (world.rank() == 1) {
      world.receive(Data.empty(), 0, 0);
      world.send(Data.of(new double[] {1, 2, 3}), 0, TAG);
      world.send(Data.of(new double[] {4}), 0, TAG);
      return;
    }
    assertThat(world.tryProbe(1, TAG)).isEmpty();
    assertThat(world.tryMatchedProbe(1, TAG)).isEmpty();
    world.send(Data.empty(), 1, 0);
    assertThat(world.probe(ANY_SOURCE, ANY_TAG).count(Datatype.DOUBLE)).isEqualTo(3);
    assertThat(world.tryProbe(1, TAG).orElseThrow().byteSize()).isEqualTo(24);
    Message first = world.tryMatchedProbe(1, TAG).orElseThrow();
    double[] got = new double[3];
    world.matchedProbe(1, TAG).receiveAsync(Data.of(got)).await();
    assertThat(got).containsExactly(4, 0, 0);
    refused(ErrorClass.TRUNCATE, "does not fit", () -> first.receive(Data.of(new double[2])));
    assertThat(first.receive(Data.of(got)).source()).isEqualTo(1);
    assertThat(got).containsExactly(1, 2, 3);
    refused(ErrorClass.REQUEST, "received already", () -> first.receive(Data.of(got)));
  }

  @MpiTest(environment = "GANGWAY_OVERRUN_GUARD=on", libraries = Intel.class)
  void theGuardFindsWhatIntelCutsShortInSilence(Communicator world) {
    assertTooLongMessagesFail(world);
  }

  @MpiTest(ranks = {1, 2})
  void aMessageThatIsTooLongIsAnErrorAndTheJobGoesOn(Communicator world, MpiLauncher library) {
    assumeFalse(Intel.is(library), "Intel MPI cuts some messages short without an error, in C too");
    assertTooLongMessagesFail(world);
  }

  private static void assertTooLongMessagesFail(Communicator world) {
    int source = previous(world);
    List<Consumer<Data>> receives =
        List.of(
            data -> world.receive(data, source, TAG),
            data -> world.sendReceive(Data.empty(), NO_RANK, TAG, data, source, TAG),
            data -> world.receiveAsync(data, source, TAG).await(),
            data -> {
              try (PersistentRequest receive = world.receiveInit(data, source, TAG)) {
                receive.start().await();
              }
            });
    for (int size : new int[] {16, 5000, 1 << 20}) {
      for (int room : new int[] {0, 4, size - 4}) {
        ByteBuffer memory = Buffers.bytes(size);
        for (Data data : List.of(Data.of(memory).slice(0, room), Data.of(new byte[room]))) {
          for (Consumer<Data> receive : receives) {
            Request send = world.sendAsync(Data.of(pattern(size, 1)), next(world), TAG);
            refused(ErrorClass.TRUNCATE, "on rank " + world.rank(), () -> receive.accept(data));
            send.await();
          }
        }
        assertThat(memory.position(room).mismatch(ByteBuffer.allocate(size - room)))
            .as("bytes past %d of %d", room, size)
            .isEqualTo(-1);
      }
    }
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
  }

  @MpiTest
  void badArgumentsAreRefusedBeforeMpiSeesThem(Mpi mpi, Communicator world) {
    Data one = Data.of(new int[1]);
    refused(ErrorClass.RANK, "no rank 2", () -> world.send(one, 2, TAG));
    refused(ErrorClass.RANK, "ANY_SOURCE", () -> world.receive(one, -1, TAG));
    refused(ErrorClass.RANK, "no rank", () -> world.sendAsync(one, ANY_SOURCE, TAG));
    refused(ErrorClass.TAG, "no tag -1", () -> world.receiveAsync(one, 0, -1));
    refused(ErrorClass.TAG, "no tag", () -> world.send(one, 0, ANY_TAG));
    refused(ErrorClass.TAG, "no tag", () -> world.probe(0, world.maxTag() + 1));
    Data readOnly = Data.of(Buffers.ints(1).asReadOnlyBuffer());
    refused(ErrorClass.BUFFER, "read-only", () -> world.receive(readOnly, 0, TAG));
    refused(ErrorClass.BUFFER, "read-only", () -> world.sendReceive(readOnly, 0, TAG, 0, TAG));
    refused(ErrorClass.ROOT, "no rank 5", () -> world.broadcast(one, 5));
    refused(ErrorClass.OP, "Datatype", () -> world.allReduce(Data.of(Buffers.bytes(8)), Op.SUM));
    refused(
        ErrorClass.BUFFER,
        "attachSendBuffer",
        () -> world.send(Data.of(new byte[9000]), 0, 0, SendMode.BUFFERED));
    Communicator closed = world.duplicate();
    closed.close();
    closed.close();
    refused(ErrorClass.COMMUNICATOR, "has been closed", () -> closed.send(one, 0, TAG));
    refused(ErrorClass.COMMUNICATOR, "has been closed", closed::barrier);
    refused(ErrorClass.COMMUNICATOR, "cannot be closed", mpi.world()::close);
    refused(ErrorClass.OTHER, "only once", Mpi::init);
    assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG)).isEmpty();
  }

  @MpiTest
  void theLargestTagWorks(Communicator world) {
    int tag = world.maxTag();
    Data one = Data.of(new int[1]);
    assertThat(world.sendReceive(one, next(world), tag, previous(world), tag).tag()).isEqualTo(tag);
  }

  @MpiTest(ranks = {1, 2})
  void aClaimedMessageCanBeReceivedAfterItsCommunicatorIsClosed(Communicator world) {
    Communicator side = world.duplicate();
    side.sendAsync(Data.of(new int[] {5}), next(world), TAG);
    Message message = side.matchedProbe(previous(world), TAG);
    side.close();
    int[] got = new int[1];
    assertThat(message.receive(Data.of(got)).source()).isEqualTo(previous(world));
    assertThat(got).containsExactly(5);
  }

  @MpiTest
  void aCommunicatorCanBeClosedWithAMessageThatNobodyReceived(Communicator world) {
    Communicator side = world.duplicate();
    side.send(Data.of(new int[1]), next(world), TAG);
    side.probe(previous(world), TAG);
    side.close();
    try (Communicator successor = world.duplicate()) {
      assertThat(successor.tryProbe(previous(world), TAG)).isEmpty();
    }
  }

  @MpiTest(ranks = {1, 2})
  void twoColumnsOfOneGridCanBeExchanged(Communicator world) {
    IntBuffer cells = Buffers.ints(9).put(0, new int[] {1, 0, 0, 2, 0, 0, 3, 0, 0});
    Data grid = Data.of(cells);
    world.sendReceive(
        grid.strided(0, 3, 1, 3), next(world), TAG, grid.strided(2, 3, 1, 3), previous(world), TAG);
    assertThat(cells).isEqualTo(IntBuffer.wrap(new int[] {1, 0, 1, 2, 0, 2, 3, 0, 3}));
    // These two share a cell.
    world.sendReceive(
        grid.strided(0, 2, 1, 3), next(world), TAG, grid.strided(3, 2, 1, 3), previous(world), TAG);
    assertThat(cells).isEqualTo(IntBuffer.wrap(new int[] {1, 0, 1, 1, 0, 2, 2, 0, 3}));
  }
}
